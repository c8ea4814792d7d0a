//! `carom map menu`: one operation, chosen on stdin.

use super::{answers, load_map, load_shots, output::Output};
use crate::{Failure, Outcome};
use carom::files::map::{read_rect, read_shot};
use carom::files::{Problem, Source};
use std::io::{BufRead, Read, StdinLock, Take, Write, stdin};
use std::path::PathBuf;

const BANNER: &str = r" ____ _______  __   ___  _   _ 
|  _ \_   _\ \/ /  / _ \| \ | |
| |_) || |  \  /  | | | |  \| |
|  _ < | |  /  \  | |_| | |\  |
|_| \_\|_| /_/\_\  \___/|_| \_|
";
const MENU: &str = "Menu:
1) Print the world of boxes
2) Print the list of shots
3) Check the boxes for correctness
4) See if two rectangles overlap
5) See if a ray hits a rectangle
6) Output a list of all solid boxes colliding
7) Fire all shots and see which box is getting hit the most
Please enter choice:";
const ASK_RECT: &str =
    "Please enter the min and max points for a Rectangle (example: 0 0 10 20 to make a box from (0,0) to (10,20)):";
const ASK_SECOND_RECT: &str = "And then again for a second Rectangle:";
const ASK_SHOT: &str = "Please enter a shot (for example: 0 5 1.1 1 means it comes from (0 5) heading up at a slope \
    of 1.1 in the forwards direction):";

/// The input limit in bytes, so that endless input with no answer is rejected.
const MAX_INPUT: u64 = 1 << 14;

pub fn run(out: &mut Output, map: Option<PathBuf>, shots: Option<PathBuf>) -> Outcome {
    out.text(BANNER).end_line()?;
    let mut user = Prompter { out, input: stdin().lock().take(MAX_INPUT), unread: String::new() };
    let map = load_map(&map.map_or_else(|| user.path("Please enter the map filename:"), Ok)?)?;
    let shots = load_shots(&shots.map_or_else(|| user.path("Please enter filename with the shots:"), Ok)?)?;
    match user.fields(MENU, 1)?.text() {
        "1" => answers::print(out, &map)?,
        "2" => answers::shots(out, &shots)?,
        "3" => _ = answers::check(out, &map, false)?,
        "4" => {
            let one = read_rect(&user.fields(ASK_RECT, 4)?)?;
            let other = read_rect(&user.fields(ASK_SECOND_RECT, 4)?)?;
            answers::overlap(out, &one, &other)?;
        }
        "5" => {
            let rect = read_rect(&user.fields(ASK_RECT, 4)?)?;
            let shot = read_shot(&user.fields(ASK_SHOT, 4)?)?;
            answers::ray(out, &rect, &shot)?;
        }
        "6" => answers::pairs(out, &map)?,
        "7" => answers::fire(out, &map.volley(&shots, false))?,
        other => {
            let problem = Problem::new(format!("`{other}` is not on the menu"));
            return Err(problem.with_help("enter a number from 1 to 7").into());
        }
    }
    Ok(())
}

/// Asks on stdout and reads the replies, which may share a line or spread over several.
struct Prompter<'a> {
    out: &'a mut Output,
    input: Take<StdinLock<'static>>,
    unread: String,
}

impl Prompter<'_> {
    /// Asks for a path. It takes a whole line, since a path may hold spaces. A file dropped on a terminal comes in
    /// quotes.
    fn path(&mut self, question: &str) -> Outcome<PathBuf> {
        self.ask(question)?;
        Ok(self.take(|_| false)?.trim_matches(['"', '\'']).into())
    }

    /// Asks `question`, and reads words until they hold `count` fields.
    fn fields(&mut self, question: &str, count: usize) -> Outcome<Source> {
        self.ask(question)?;
        let mut reply = String::new();
        while reply.split([' ', ',', ';']).filter(|field| !field.is_empty()).count() < count {
            reply = reply + " " + &self.take(char::is_whitespace)?;
        }
        Ok(Source::new("input", reply.trim_start()))
    }

    fn ask(&mut self, question: &str) -> Outcome {
        self.out.text(question).end_line()?;
        Ok(self.out.flush()?)
    }

    /// The next text that is not blank, up to a character that `ends` it or to the end of its line.
    fn take(&mut self, ends: fn(char) -> bool) -> Outcome<String> {
        while self.unread.trim().is_empty() {
            let read = self.input.read_line(&mut self.unread);
            if read.map_err(|cause| Failure::because(format!("cannot read the input: {cause}")))? == 0
                || self.input.limit() == 0
            {
                let end = if self.input.limit() == 0 { "passed the limit of 16 KiB" } else { "ended" };
                let problem = Problem::new(format!("the input {end} before the last question was answered"));
                return Err(problem
                    .with_help("answer every question, or use one of the commands in `carom map --help`")
                    .into());
            }
        }
        let line = std::mem::take(&mut self.unread);
        let line = line.trim_start_matches('\u{feff}').trim();
        let (taken, rest) = line.split_once(ends).unwrap_or((line, ""));
        rest.clone_into(&mut self.unread);
        Ok(taken.to_owned())
    }
}
