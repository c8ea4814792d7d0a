//! The examples at the foot of each command's help.

use clap::Command;
use std::fmt::Write;

/// `(command, arguments, description)`. A command's first example also appears in its parent's help.
const EXAMPLES: &[(&str, &str, &str)] = &[
    ("pool", "--game nine-ball", "Play nine-ball"),
    ("pool", "config.json --at 2 --out table.png", "Draw a table two seconds in, with no display"),
    ("bounce", "-n 10000 --bvh", "Watch 10,000 balls under their BVH"),
    ("bounce", "-n 99 -r 30 --save box.json", "Write a crowd as a config"),
    ("boxes", "map.txt shots.txt", "See a map's hierarchy, and where its shots land"),
    ("boxes", "--heat --out cost.png", "Draw what rays cost in the built-in warehouse"),
    ("scene", "--new", "Build a scene from nothing"),
    ("scene", "puppet.json --at 0.5 --matrices", "Print each node's world matrix at half a second"),
    ("demo", "--seconds 3 --out demo.gif", "Record all four views"),
    ("map print", "map.txt", "List the boxes"),
    ("map shots", "shots.txt", "List the rays"),
    ("map check", "map.txt --all", "Find every child that sticks out"),
    ("map overlap", "0 0 10 10 -5 -5 0 0", "Test two rectangles that touch at a corner"),
    ("map ray", "5 0 9 40 0 23 1 1", "Shoot from 0,23 at slope 1"),
    ("map pairs", "map.txt --json", "List the solids that overlap, as JSON"),
    ("map fire", "map.txt shots.txt", "Name the box that is hit most"),
    ("map stats", "map.txt", "See what a better hierarchy would save"),
    ("map build", "map.txt --out better.txt", "Write the map with that hierarchy"),
    ("map menu", "map.txt shots.txt", "Choose from a menu"),
    ("simulate", "--game eight-ball --shot 0,8", "Break at 8 m/s, and print where the balls stop"),
    ("simulate", "config.json --seconds 5 --trace path.csv", "Record the positions for five seconds"),
    ("solve", "--game nine-ball", "Find shots that clear a rack"),
    ("bench", "", "Time everything"),
    ("bench", "--baseline before.json", "Compare with a run that --json saved"),
    ("bench render", "--workload circles --n 10000,100000", "Time two sizes of one workload"),
    ("bench frames", "--zoom 1,10", "Time the views' own frames, whole and close up"),
    ("bench map", "map.txt shots.txt", "Time the BVH on your own map"),
    ("bench physics", "--seconds 1", "Time the ball engine for a second a case"),
    ("bench scene", "--json", "Time the scene graph, a line of JSON a case"),
    ("bench shots", "", "Count breaks a second"),
    ("completions", "bash > ~/.local/share/bash-completion/completions/carom", "Complete in bash"),
    ("completions", "zsh > \"${fpath[1]}/_carom\"", "Complete in zsh"),
    ("completions", "fish > ~/.config/fish/completions/carom.fish", "Complete in fish"),
];

/// Adds the examples to the help of `command`, whose full name is `path`, and of all its subcommands.
pub fn attach(command: Command, path: &str) -> Command {
    let path_of = |child: &Command| format!("{path} {}", child.get_name()).trim_start().to_owned();
    let own = EXAMPLES.iter().filter(|example| example.0 == path);
    let is_within = |example: &str, path: &str| format!("{example} ").starts_with(&format!("{path} "));
    let first_of = |child: &Command| EXAMPLES.iter().find(|example| is_within(example.0, &path_of(child)));
    let style = *command.get_styles().get_header();
    let mut help = command.get_after_help().map_or_else(String::new, |notes| format!("{}\n\n", notes.ansi()));
    write!(help, "{style}Examples:{style:#}").ok();
    for (name, rest, meaning) in own.chain(command.get_subcommands().filter_map(first_of)) {
        write!(help, "\n  {:<52}  # {meaning}", format!("carom {name} {rest}")).ok();
    }
    command.after_help(help).mut_subcommands(|child| {
        let path = path_of(&child);
        attach(child, &path)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Checks the help of `command` and of its subcommands, and returns how many commands that was.
    fn check(command: &mut Command, call: &str) -> usize {
        let help = command.render_help().to_string();
        let examples: Vec<&str> = help.split_once("Examples:\n").map_or("", |(_, rest)| rest).lines().collect();
        assert!(!examples.is_empty(), "`{call}` has no example");
        for example in examples {
            let words = example.split(['#', '>']).next().unwrap().trim();
            assert!(words.starts_with(call), "`{example}` is under `{call}`");
            crate::command().try_get_matches_from(words.split(' ')).unwrap_or_else(|error| panic!("{words}: {error}"));
        }
        let shown = command.get_subcommands_mut().filter(|child| !child.is_hide_set() && child.get_name() != "help");
        let below = shown.map(|child| {
            let call = format!("{call} {}", child.get_name());
            check(child, &call)
        });
        1 + below.sum::<usize>()
    }

    #[test]
    fn every_command_has_examples_that_parse() {
        assert!(check(&mut crate::command(), "carom") > 20);
    }
}
