//! What the names in a header mean, and which columns they choose.

/// The meaning of a column's name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ColumnName {
    /// Something along x, which is axis 0, or y.
    Axis(usize, AxisRole),
    /// Geometry that carom does not read, such as a radius. Recognised so that it is not misread.
    Unsupported,
    Solid,
    Children,
    Id,
    Slope,
    Forwards,
    Unknown,
}

/// What a column gives along its axis.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum AxisRole {
    Min,
    Max,
    /// `x1` is the maximum beside `x0`, and the minimum beside `x2`.
    One,
    /// Which of these two is the minimum depends on whether y runs up or down.
    Top,
    Bottom,
    /// A bare `x`.
    Position,
    Centre,
    Size,
}

use AxisRole::{Bottom, Centre, Max, Min, One, Position, Size, Top};

/// The words that stand before or after `x` or `y` in a name.
const AXIS_ROLES: [(&str, AxisRole); 6] = [
    ("0 min minimum lo low lower start from ll left bottomleft lowerleft topleft", Min),
    ("2 max maximum hi high upper end to ur right topright upperright bottomright", Max),
    ("1", One),
    ("p pos position origin", Position),
    ("c center centre mid middle", Centre),
    ("size", Size),
];

const NAMES: [(&str, ColumnName); 16] = [
    ("x", ColumnName::Axis(0, Position)),
    ("y", ColumnName::Axis(1, Position)),
    ("left west", ColumnName::Axis(0, Min)),
    ("right east", ColumnName::Axis(0, Max)),
    ("south", ColumnName::Axis(1, Min)),
    ("north", ColumnName::Axis(1, Max)),
    ("top", ColumnName::Axis(1, Top)),
    ("bottom", ColumnName::Axis(1, Bottom)),
    ("width w", ColumnName::Axis(0, Size)),
    ("height h", ColumnName::Axis(1, Size)),
    ("solid issolid", ColumnName::Solid),
    ("child children childs kids childids childindices", ColumnName::Children),
    ("id index", ColumnName::Id),
    ("slope gradient", ColumnName::Slope),
    ("forwards forward isforward isforwards direction dir", ColumnName::Forwards),
    ("r rx ry dx dy sx sy vx vy hx hy hw hh length theta heading degrees backward backwards", ColumnName::Unsupported),
];

/// An unknown name that holds one of these is [`ColumnName::Unsupported`].
const GEOMETRY: [&str; 10] =
    ["center", "centre", "centroid", "width", "height", "size", "extent", "half", "radius", "angle"];

/// Words that add nothing to a name, as in `bbox_x` and `width_px`.
const FILLERS: [&str; 9] = ["bbox", "bb", "box", "bounds", "rect", "px", "mm", "cm", "m"];

/// The pairs of columns that give a box's extent along an axis. The first that a header has is used.
const EXTENTS: [[AxisRole; 2]; 12] = [
    [Min, Max],
    [Min, One],
    [One, Max],
    [Bottom, Top],
    [Position, Max],
    [Position, One],
    [Min, Size],
    [One, Size],
    [Top, Size],
    [Bottom, Size],
    [Position, Size],
    [Centre, Size],
];

impl ColumnName {
    /// Letter case, punctuation and a unit in brackets make no difference.
    pub fn of(cell: &str) -> Self {
        let text = cell.split(['(', '[']).next().unwrap_or_default().to_lowercase();
        let words = text.split(|c: char| !c.is_alphanumeric());
        let short: String = words.clone().filter(|word| !FILLERS.contains(word)).collect();
        let name = if short.is_empty() { words.collect() } else { short };
        // `child1`, `child2` and so on.
        let name = if name.starts_with("child") { name.trim_end_matches(char::is_numeric) } else { &name };
        let along = |(axis, letter): (usize, char)| {
            let word = name.strip_prefix(letter).or_else(|| name.strip_suffix(letter))?;
            look_up(&AXIS_ROLES, word).map(|part| Self::Axis(axis, part))
        };
        let other = if GEOMETRY.iter().any(|word| name.contains(word)) { Self::Unsupported } else { Self::Unknown };
        look_up(&NAMES, name).or_else(|| ['x', 'y'].into_iter().enumerate().find_map(along)).unwrap_or(other)
    }

    /// Whether it gives part of a box or a shot.
    pub fn is_geometry(self) -> bool {
        matches!(self, Self::Axis(..) | Self::Unsupported | Self::Slope | Self::Forwards)
    }
}

fn look_up<T: Copy>(table: &[(&str, T)], word: &str) -> Option<T> {
    table.iter().find(|(words, _)| words.split(' ').any(|known| known == word)).map(|&(_, meaning)| meaning)
}

/// Which of a table's columns are read.
#[derive(Default)]
pub(super) struct Columns<'a> {
    /// The header's cells.
    pub names: Vec<&'a str>,
    /// The column of each field of the plain format, in its order. Only SOLID may have none.
    pub fields: Vec<Option<usize>>,
    /// What a box's two fields along each axis are.
    pub extents: Option<[[AxisRole; 2]; 2]>,
    children: Vec<usize>,
    /// Whether the cells past the header's end are children.
    open_ended: bool,
    /// A column of ids, in a table that has children.
    pub id: Option<usize>,
}

impl<'a> Columns<'a> {
    /// The columns of a table of boxes, or what is wrong with its header.
    pub fn of_boxes(cells: &[&'a str], names: &[ColumnName]) -> Result<Self, String> {
        let find = |wanted: ColumnName| find_one(cells, names, |name| name == wanted);
        let along = |axis: usize, letter: char| {
            let is_side =
                |name: &ColumnName| matches!(*name, ColumnName::Axis(it, Min | Max | One | Top | Bottom) if it == axis);
            let sides = Vec::from_iter(cells.iter().zip(names).filter(|it| is_side(it.1)).map(|it| *it.0));
            if sides.len() > 2 {
                return Err(format!("the header has more than two sides along {letter}: {}", sides.join(", ")));
            }
            let is_named =
                |parts: &[AxisRole; 2]| parts.iter().all(|&part| names.contains(&ColumnName::Axis(axis, part)));
            let parts = EXTENTS.into_iter().find(is_named);
            let parts =
                parts.ok_or_else(|| format!("the header does not say where a box starts and ends along {letter}"))?;
            Ok((parts, [find(ColumnName::Axis(axis, parts[0]))?, find(ColumnName::Axis(axis, parts[1]))?]))
        };
        let ((x_parts, x), (y_parts, y), solid) = (along(0, 'x')?, along(1, 'y')?, find(ColumnName::Solid)?);
        let children = Vec::from_iter((0..names.len()).filter(|&at| names[at] == ColumnName::Children));
        Ok(Self {
            names: cells.to_vec(),
            fields: vec![solid, x[0], y[0], x[1], y[1]],
            extents: Some([x_parts, y_parts]),
            open_ended: children.last().map_or(solid.is_some(), |&last| last + 1 == names.len()),
            id: names.iter().position(|&name| name == ColumnName::Id).filter(|_| !children.is_empty()),
            children,
        })
    }

    /// The columns of a table of shots, or what is wrong with its header.
    pub fn of_shots(cells: &[&'a str], names: &[ColumnName]) -> Result<Self, String> {
        let find = |(position, wanted): (usize, &str)| {
            let found = find_one(cells, names, |name| shot_field(name) == Some(position))?;
            found.map(Some).ok_or_else(|| format!("the header has no column `{wanted}`"))
        };
        let fields = ["x", "y", "slope", "forwards"].into_iter().enumerate().map(find).collect::<Result<_, _>>()?;
        Ok(Self { names: cells.to_vec(), fields, ..Self::default() })
    }

    /// Whether the cells in column `at` list children.
    pub fn holds_children(&self, at: usize) -> bool {
        self.children.contains(&at) || (self.open_ended && at >= self.names.len())
    }

    /// Whether column `at` is read, or lies past the header. The others may hold any text.
    pub fn is_read(&self, at: usize) -> bool {
        self.fields.contains(&Some(at)) || self.children.contains(&at) || at >= self.names.len()
    }
}

/// The column whose name is `wanted`. It is an error if two are.
fn find_one(
    cells: &[&str],
    names: &[ColumnName],
    wanted: impl Fn(ColumnName) -> bool,
) -> Result<Option<usize>, String> {
    let mut found = (0..names.len()).filter(|&at| wanted(names[at]));
    match (found.next(), found.next()) {
        (Some(a), Some(b)) => Err(format!("the columns `{}` and `{}` mean the same", cells[a], cells[b])),
        (first, _) => Ok(first),
    }
}

/// Which of a shot's four fields `name` is.
fn shot_field(name: ColumnName) -> Option<usize> {
    match name {
        ColumnName::Axis(axis, Position | Min | One) => Some(axis),
        ColumnName::Slope => Some(2),
        ColumnName::Forwards => Some(3),
        _ => None,
    }
}

/// Whether `names` could stand above a plain map: two corners in its order, after SOLID.
pub(super) fn fit_plain_boxes(names: &[ColumnName]) -> bool {
    use ColumnName::Axis;
    let mut named = names.to_vec();
    named.retain(|name| matches!(name, Axis(..) | ColumnName::Unsupported));
    let is_in_order = matches!(
        named[..],
        [
            Axis(0, Min | One | Position),
            Axis(1, Min | One | Position | Top | Bottom),
            Axis(0, Max | One | Position),
            Axis(1, Max | One | Position | Top | Bottom)
        ]
    );
    // If the corners come first, any other name is that of a fifth column.
    is_in_order && (names[0] != named[0] || names[4..].iter().all(|&name| name == ColumnName::Children))
}

/// Whether `names` could stand above plain shots: all four in their order, or each in its position.
pub(super) fn fit_plain_shots(names: &[ColumnName]) -> bool {
    let is_in_place = |(at, &name): (usize, &ColumnName)| !name.is_geometry() || shot_field(name) == Some(at);
    names.iter().filter_map(|&name| shot_field(name)).eq(0..4) || names.iter().enumerate().all(is_in_place)
}
