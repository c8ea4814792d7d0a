//! Files of another kind than the reader's.

use super::Format;

const FORMATS: [Format; 4] = [Format::Config, Format::Map, Format::Shots, Format::Scene];

#[test]
fn every_reader_names_a_foreign_file_by_its_content() {
    let files: [(&[u8], &str); 11] = [
        (b"<?xml version=\"1.0\"?>\n<!-- <map> -->\n<!DOCTYPE svg>\n<svg viewBox=\"0 0 9 9\"/>", "is an SVG drawing"),
        (b"<map version=\"1.10\">\n<data encoding=\"csv\">\n1,0,0,1,1\n</data></map>", "is a Tiled map"),
        (
            br#"{"type": "map", "version": "1.10", "layers": [{"x": 8, "y": 8, "width": 1, "height": 1}]}"#,
            "is a Tiled map",
        ),
        (br#"{"jsonVersion": "1.5.3", "levels": []}"#, "is an LDtk project"),
        (b"{\"images\": [], \"annotations\": [{\"bbox\": [\n1, 2, 3, 1\n]}]}", "is a COCO data set"),
        (br#"{"features": [], "type": "FeatureCollection"}"#, "is GeoJSON"),
        (br#"{"type": "Point", "coordinates": [1, 2]}"#, "is GeoJSON"),
        (b"<annotation></annotation>", "is XML"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "is a PNG image"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF", "is a JPEG image"),
        (b"GIF89a\x01\0", "is a GIF image"),
    ];
    for (bytes, words) in files {
        for format in FORMATS {
            let problem = format.read_bytes(bytes).unwrap_err();
            assert!(problem.message().contains(words), "{format:?}, {words}: {problem}");
        }
    }
}

#[test]
fn a_file_for_another_command_names_that_command() {
    for (own, text, command) in [
        (Format::Config, include_str!("../../config.json"), "`carom pool`"),
        (Format::Scene, include_str!("../../scenes/puppet.json"), "`carom scene`"),
        (Format::Map, include_str!("../../maps/map1.txt"), "`carom map"),
        (Format::Map, "x,y,w,h\n1,2,3,4\n", "`carom map"),
        (Format::Shots, include_str!("../../maps/shots.txt"), "`carom map"),
    ] {
        for format in FORMATS.into_iter().filter(|&format| format != own) {
            let problem = format.read_text(text).unwrap_err();
            assert!(problem.to_string().contains(command), "{own:?} as {format:?}: {problem}");
        }
    }
}

#[test]
fn other_json_is_no_map_and_a_faulty_file_of_the_right_kind_keeps_its_error() {
    for text in [r#"{"boxes": []}"#, "[[0, 0, 1, 1]]", r#"{"balls": ["#] {
        for format in [Format::Map, Format::Shots] {
            assert!(format.read_text(text).unwrap_err().message().starts_with("file is JSON, not"), "{text}");
        }
    }
    for format in [Format::Config, Format::Scene] {
        assert_eq!(format.read_text("{\n\"balls\": 1, \"nodes\": 1}").unwrap_err().line(), Some(2));
    }
}
