//! Maps and shots under a header.

use super::{Format, seeded};
use carom::files::Source;
use carom::files::map::{box_lines, holds_shots, would_drop};
use proptest::prelude::*;
use proptest::sample::select;

const FLAT_HEADER: &str = "solid xmin ymin xmax ymax children\n";

#[track_caller]
fn assert_reads(format: Format, text: &str, clean: &str, warnings: usize) {
    let loaded = format.read_text(text).unwrap_or_else(|problem| panic!("{text:?}: {problem}"));
    assert_eq!((loaded.value.as_str(), loaded.warnings.len()), (clean, warnings), "{text:?}");
}

/// Four names, and the share of the box's size that each coordinate lies past its minimum. `None` is the size.
const NAMINGS: [([&str; 4], f64, Option<f64>); 11] = [
    (["xmin", "ymin", "xmax", "ymax"], 0.0, Some(1.0)),
    (["MinX", "MinY", "MaxX", "MaxY"], 0.0, Some(1.0)),
    (["min_x", "min_y", "max_x", "max_y"], 0.0, Some(1.0)),
    (["x0", "y0", "x1", "y1"], 0.0, Some(1.0)),
    (["x1", "y1", "x2", "y2"], 0.0, Some(1.0)),
    (["left", "top", "right", "bottom"], 0.0, Some(1.0)),
    (["left", "bottom", "right", "top"], 0.0, Some(1.0)),
    (["x", "y", "width", "height"], 0.0, None),
    (["bbox_x", "bbox_y", "bbox_w", "bbox_h"], 0.0, None),
    (["Left(px)", "Top(px)", "Width(px)", "Height(px)"], 0.0, None),
    (["x_center", "y_center", "w", "h"], 0.5, None),
];

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn columns_are_found_by_name_in_any_order_and_dialect(
        boxes in prop::collection::vec([-999..999, -999..999, 1..999, 1..999], 1..5),
        (names, first, second) in select(&NAMINGS),
        order in Just(Vec::from_iter(0..7usize)).prop_shuffle(),
        others in 0..4usize,
        (gap, point) in select(&[(",", "."), (";", "."), (";", ","), ("\t", "."), ("\t", ","), (" ", "."), ("|", ".")]),
        note in select(&["a", "#f00", "\"a, \"\"b\"\";\tc\"", "\"1 2 3\n# 4\"", "7"]),
        end in select(&["\n", "\r\n", "\r", "\n\n# a \"remark, \"\n"]),
    ) {
        let row = |cells: [String; 7]| Vec::from_iter(order.iter().filter(|&&at| at < 4 + others).map(|&at| &*cells[at])).join(gap) + end;
        let mut text = row([names[0], names[1], names[2], names[3], "id", "solid", "note"].map(String::from));
        let mut clean = String::new();
        for (id, [x, y, width, height]) in boxes.into_iter().map(|it| it.map(f64::from)).enumerate() {
            // In tenths, which f64 does not add exactly.
            let [a, b] = [x + first * width, y + first * height];
            let [c, d] = second.map_or([width, height], |share| [x + share * width, y + share * height]);
            let [a, b, c, d] = [a, b, c, d].map(|tenths| (tenths / 10.0).to_string().replace('.', point));
            text += &row([a, b, c, d, id.to_string(), "1".into(), note.into()]);
            clean += &format!("1 {} {} {} {}\n", x / 10.0, y / 10.0, (x + width) / 10.0, (y + height) / 10.0);
        }
        assert_reads(Format::Map, &text, &clean, 0);
    }
}

#[test]
fn a_header_says_what_the_columns_are() {
    for (text, clean) in [
        ("solid,x,y,width,height\n1,2,3,10,10\n1,11,11,20,20\n", "1 2 3 12 13\n1 11 11 31 31\n"),
        ("solid,minx,maxx,miny,maxy\n1,0,5,10,20\n", "1 0 10 5 20\n"),
        ("xmin,ymin,xmax,ymax\n0,0,10,10\n5,5,20,20\n", "1 0 0 10 10\n1 5 5 20 20\n"),
        ("xmin,ymin,xmax,ymax,label\n1,0,5,5,7\n", "1 1 0 5 5\n"),
        ("file,width,height,class,xmin,ymin,xmax,ymax\na b.jpg,640,480,,1,2,3,4\n", "1 1 2 3 4\n"),
        (",x,y,w,h\n0,1,2,3,4\n,,,,\n1,5,6,7,8 # door, open\n", "1 1 2 4 6\n1 5 6 12 14\n"),
        ("# solid x y w h\n1 2 3 10 10\n", "1 2 3 12 13\n"),
        ("name\t\tx\ty  w  h\ncrate\t1\t2  3  4\n", "1 1 2 4 6\n"),
        ("solid x y w h\n0 0 0 9 9 1\nTRUE 1 1 2 2\n", "0 0 0 9 9 1\n1 1 1 3 3\n"),
        ("children,x,y,w,h\n\"[1, 2]\",0,0,9,9\n,1,1,2,2\n[],3,3,1,1\n", "0 0 0 9 9 1 2\n1 1 1 3 3\n1 3 3 4 4\n"),
    ] {
        assert_reads(Format::Map, text, clean, 0);
    }
    assert_reads(Format::Map, "Exported,2024\nx,y,w,h\nm,m,m,m\n1,2,3,4", "1 1 2 4 6\n", 1);
    assert_reads(Format::Shots, "My shots\ny\tx\tslope\tforwards\n1\t2\t3\t1\n", "2 1 3 1\n", 1);
    assert_reads(Format::Shots, "name;Forwards;Slope;X;Y\nmy gun;false;up;0,5;2\n", "0.5 2 inf 0\n", 0);
}

#[test]
fn a_plain_map_keeps_its_meaning_under_a_header_or_a_title_that_agrees() {
    let clean = "0 0 0 9 9 1 2\n1 1 1 2 2\n1 3 3 4 4\n";
    for (above, warnings) in [
        ("solid,xmin,ymin,xmax,ymax,children", 0),
        ("type\tx1\ty1\tx2\ty2\ta\tb", 0),
        ("xmin ymin xmax ymax", 0),
        ("Each line is SOLID XMIN YMIN XMAX YMAX CHILD...", 0),
        ("# converted from x y w h", 0),
        ("# left right top bottom", 0),
        ("solid x y x y", 1),
        ("Solid Min X Min Y Max X Max Y", 1),
        ("Boxes from bottom left to top right", 1),
        ("World of width 100 and height 50, with x right and y up", 1),
        ("solid,a,b,c,d", 1),
    ] {
        for gap in [" ", ",", "\t", "; "] {
            assert_reads(Format::Map, &format!("{above}\n{}", clean.replace(' ', gap)), clean, warnings);
        }
    }
}

#[test]
fn a_table_that_could_be_misread_is_refused_at_its_place() {
    for (format, text, place, words) in [
        (Format::Map, "solid,cx,cy,rx,ry\n1,1,1,5,5", "1:1", "where a box starts and ends along x"),
        (Format::Map, "solid x y Breite Höhe\n1 1 1 5 5", "1:1", "starts and ends"),
        (Format::Map, "solid,a,b,half_width,half_height\n1,1,1,5,5", "1:1", "starts and ends"),
        (Format::Map, "Solid X min X max Y min Y max\n1 1 2 5 6", "1:1", "starts and ends"),
        (Format::Map, "Boxes are solid x y w h\n1 1 1 5 5", "2:1", "ends before"),
        (Format::Map, "x0,x1,x2,y0,y1\n1,1,1,5,5", "1:1", "more than two sides along x: x0, x1, x2"),
        (Format::Map, "x,y,w,width,h\n1,1,1,5,5", "1:1", "`w` and `width` mean the same"),
        (Format::Map, "n,x,y,w,h\n\"a,\"\"b\",1,,3,4", "2:11", "y must be a finite number, not empty"),
        (Format::Map, "x,y,w,h\n1,2,3,4\n1,5,2,3,4", "3:9", "more cells than the header"),
        (Format::Map, "x,y,w,h\r\n1,2,3,4\r\n1,2,-3,4", "3:5", "w must be 0 or more"),
        (Format::Map, "x2,x1,y1,y2\n1,2,3,4", "2:1", "x1 (2) is above x2 (1)"),
        (Format::Map, "x,y,w,h\n1e308,0,1e308,1", "2:1", "largest number"),
        (Format::Map, "x,y,w,h\n\"1,200\",0,1,1", "2:2", "thousands mark"),
        (Format::Map, "x,y,w,h,n\n1,2,3,4,\"a\n5,6,7,8,b\n", "2:9", "quote is not closed"),
        (Format::Map, "n x y w h z\n1 2 3 4 5", "2:1", "ends before z"),
        (Format::Map, "id,x,y,w,h,children\n1,0,0,9,9,1\n2,1,1,2,2,", "2:1", "another id"),
        (Format::Map, "solid,xmin,ymin,xmax,ymax\n1 0 0 1 1\n1 0 0 z 1", "3:7", "XMAX must be"),
        (Format::Shots, "x,y,angle,forwards\n0,0,45,1", "1:1", "no column `slope`"),
        (Format::Shots, "x y dx dy\n0 0 1 1", "1:1", "no column `slope`"),
        (Format::Shots, "id,x,y,slope\n0,0,1,1", "1:1", "no column `forwards`"),
        (Format::Shots, "y,x,slope,forwards\n0,0,,1", "2:5", "not empty"),
    ] {
        let said = format.read_text(text).unwrap_err().to_string();
        assert!(said.contains(&format!("file:{place}\n")) && said.contains(words), "{text:?}: {said}");
    }
}

#[test]
fn flat_boxes_are_saved_under_a_header_and_no_other_header_is_saved_over() {
    let saved = format!("{FLAT_HEADER}0 1 1 1 5 1\n1 1 2 1 2\n");
    assert_reads(Format::Map, "x,y,w,h,children\n1,1,0,4,1\n1,2,0,0,", &saved, 0);
    assert_reads(Format::Map, &saved, &saved, 0);
    assert!(Format::Map.read_text(&saved[FLAT_HEADER.len()..]).is_err());
    assert_eq!(would_drop(&Source::new("a", saved)), None);
    for text in ["x,y,w,h\n1,2,3,4", "solid,xmin,ymin,xmax,ymax\n1,0,0,1,1"] {
        assert_eq!(would_drop(&Source::new("a", text)), Some("a header and its columns"));
    }
}

#[test]
fn a_table_shows_its_kind_and_the_line_of_each_box() {
    let table = Source::new("a", "n,x,y,w,h\r\n\"a\r\nb\",1,2,3,4\r\n\r\n#f00,1,2,3,4\r\n# c\r\nd,1,2,3,4");
    assert_eq!(box_lines(&table, 3), [2, 5, 7]);
    let kinds = ["xmin,ymin,xmax,ymax\n0,0,1,1", "id,x,y,slope,forwards\n7,0,0,1,1"];
    assert_eq!(kinds.map(|text| holds_shots(&Source::new("a", text))), [false, true]);
}

#[test]
fn a_point_can_be_edited_and_saved_in_the_boxes_view() {
    use carom::files::map::read_map;
    use carom::views::{BoxesView, Document};
    let source = Source::new("a", "x,y,w,h\n1,2,0,0");
    let (mut view, mut saved) = (BoxesView::new(read_map(&source).unwrap().value, Vec::new()), Vec::new());
    view.rebuild().unwrap();
    view.move_box(0, carom::glam::dvec2(1.0, 1.0)).unwrap();
    assert_eq!(view.refit(), Ok(1));
    view.write(&mut saved).unwrap();
    view.mark_saved();
    assert_eq!(String::from_utf8(saved).unwrap(), format!("{FLAT_HEADER}1 2 3 2 3\n0 2 3 2 3 0\n"));
    assert_eq!(view.line(0), Some(2));
}

#[test]
fn a_last_row_of_totals_is_not_read_as_a_box() {
    let table = "name,x,y,w,h\na,0,0,4,4\nTotal,0,0,4,4\n";
    assert!(Format::Map.read_text(table).unwrap_err().message().contains("total"));
    assert!(Format::Map.read_text(&format!("{table}b,1,1,2,2\n")).is_ok());
}
