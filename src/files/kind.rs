//! Names a file that was given to the wrong reader, by its content. Only a file that failed to load is looked at.

use super::json::{JsonDocument, Value};
use super::{Problem, Source};

/// One of carom's own formats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Config,
    Map,
    Shots,
    Scene,
}

/// A description of a kind of file, and advice on how to open it.
type KindHint = (&'static str, &'static str);

const AS_TABLE: &str = "carom does not open this format. `carom boxes` and `carom map` take its boxes as a table with a \
    header, such as `x,y,width,height` or `xmin,ymin,xmax,ymax`";

const CONFIG: KindHint = ("a config", "open it with `carom pool` or `carom simulate`, or in the pool view");
const SCENE: KindHint = ("a scene", "open it with `carom scene`, or in the scene view");
const ROWS: KindHint =
    ("rows of numbers", "open a map or shots with `carom boxes` or `carom map`, or in the boxes view");
const SVG: KindHint =
    ("an SVG drawing", "carom does not open SVG. `carom scene` takes its shapes as outlines in a JSON scene");
const TILED: KindHint = ("a Tiled map", AS_TABLE);

const GEOJSON_TYPES: [&str; 9] = [
    "FeatureCollection",
    "Feature",
    "GeometryCollection",
    "Point",
    "MultiPoint",
    "LineString",
    "MultiLineString",
    "Polygon",
    "MultiPolygon",
];

/// The error that `source` is of a known kind other than `wanted`, if it is.
pub(super) fn mismatch(source: &Source, wanted: Format) -> Option<Problem> {
    let (text, document) = (source.text().trim_start(), JsonDocument::new(source));
    let wants_rows = matches!(wanted, Format::Map | Format::Shots);
    let (name, help) = match text.bytes().next()? {
        b'<' => xml_kind(text)?,
        b'{' | b'[' => match document.root().map(|root| json_kind(root, wanted)) {
            Ok(Some(kind)) => kind,
            root if wants_rows && (root.is_ok() || text.starts_with('{')) => ("JSON", AS_TABLE),
            _ => return None,
        },
        _ if !wants_rows && text.lines().take(100).any(is_row_of_numbers) && !text.contains('{') => ROWS,
        _ => return None,
    };
    let wanted = match wanted {
        Format::Config => CONFIG.0,
        Format::Map => "a carom map",
        Format::Shots => "a list of shots",
        Format::Scene => SCENE.0,
    };
    Some(Problem::new(format!("{} is {name}, not {wanted}", source.name())).with_help(help))
}

fn json_kind(root: Value<'_>, wanted: Format) -> Option<KindHint> {
    let entries: Vec<_> = root.entries().ok()?.filter_map(|(key, value)| Some((key.string().ok()?, value))).collect();
    let get = |name: &str| entries.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|&(_, value)| value);
    let has = |name: &str| get(name).is_some();
    Some(match get("type").and_then(|value| value.string().ok()).as_deref() {
        _ if (wanted == Format::Config && has("balls")) || (wanted == Format::Scene && has("nodes")) => return None,
        Some("tileset") => ("a Tiled tileset", AS_TABLE),
        kind if has("layers") && (kind == Some("map") || has("tilewidth")) => TILED,
        Some(kind) if GEOJSON_TYPES.contains(&kind) => ("GeoJSON", AS_TABLE),
        _ if has("layerInstances") => ("an LDtk level", AS_TABLE),
        _ if has("__header__") || (has("levels") && (has("jsonVersion") || has("defs"))) => {
            ("an LDtk project", AS_TABLE)
        }
        _ if has("annotations") && (has("images") || has("categories")) => ("a COCO data set", AS_TABLE),
        _ if has("balls") => CONFIG,
        _ if has("nodes") && !has("asset") && !has("root") => SCENE,
        _ => return None,
    })
}

/// Decides by the root element, which may follow a declaration, a doctype and comments.
fn xml_kind(text: &str) -> Option<KindHint> {
    let outside_comments = text.split("-->").filter_map(|part| part.split("<!--").next());
    let mut tags = outside_comments.flat_map(|part| part.split('<').skip(1));
    let first = tags.find(|tag| tag.starts_with(char::is_alphabetic))?;
    Some(match first.split(|c: char| c.is_whitespace() || c == '>' || c == '/').next()? {
        "svg" | "svg:svg" => SVG,
        "map" => TILED,
        "tileset" => ("a Tiled tileset", AS_TABLE),
        _ if text.trim_end().ends_with('>') => {
            ("XML", "carom takes configs and scenes as JSON, and boxes as a table with a header")
        }
        _ => return None,
    })
}

fn is_row_of_numbers(line: &str) -> bool {
    line.split([' ', '\t', ',', ';', '"']).filter(|word| word.parse::<f64>().is_ok()).count() >= 3
}
