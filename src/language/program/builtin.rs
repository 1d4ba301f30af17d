/// The operations written in Rust. Each note gives the arguments, then the meaning.
///
/// All are strict: an undefined argument makes the result undefined. So does an absent item,
/// wherever an item's value is needed. *Joins* are a list of links (each joins its two cells), of
/// edges (its two vertices) or of two-place lists; a join that stands twice counts once, and one
/// from a place to itself is passed over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Builtin {
    // Numbers. Overflow is an error.
    Add,
    Subtract,
    Multiply,
    /// Rounds down. Undefined for a divisor of zero.
    Divide,
    /// `a - b * (a / b)`.
    Remainder,
    Abs,
    /// (base, exponent). Undefined for a negative exponent.
    Power,
    /// (low, high), both included; empty if high is less.
    Range,

    // Comparisons. Any two values of one type can be equal; lists are so item by item, and an
    // absent item is equal to any.
    Equal,
    NotEqual,
    Less,
    AtMost,

    // Lists. Positions count from 1.
    Count,
    Sum,
    Product,
    /// (list). Undefined if it is empty. `min(a, b)` has become `min([a, b])`.
    Min,
    Max,
    Distinct,
    /// (list, item). For a list that is a `Range`, it is never built.
    Contains,
    /// (list, position). Undefined outside the list.
    Index,
    /// (list): the item at `position` for `every a, b in …`. Undefined unless it has `length`.
    Unpack {
        position: u32,
        length: u32,
    },
    /// (list, item): where it first stands. Undefined if it doesn't.
    Position,
    /// (list, list): one after the other.
    Join,
    /// (list, list): the items of the first that are not in the second. Absent ones stay.
    Except,
    Flatten,
    Reverse,
    /// (list): each item where it first stands.
    Unique,
    /// (list, n): the first n items, or all of them if there are fewer; none if n is below 1.
    Take,
    /// (list, item): what follows its first occurrence; empty if there is none.
    After,
    /// (list, a, b): what lies strictly between their first occurrences, in either order;
    /// empty unless both occur. If they are equal, between its first two occurrences.
    Between,
    /// (list, n): each n items in a row; empty if n is below 1. `steps` is this with 2.
    Stretches,
    /// (list): each [earlier, later], ordered by the earlier and then the later.
    Pairs,
    /// (list, list): [a, b] position by position, as far as the shorter goes.
    Zip,
    /// (list): each non-empty choice of its items. Item i is bit i - 1 of a rising counter.
    Subsets,
    /// (list, keys): the list cut wherever the key changes. Undefined unless equally long.
    Split,
    /// (list of conditions): the length of each run of true ones.
    Blocks,
    /// (list, text): whether the whole list fits the regular pattern.
    Matches,
    /// (numbers, text): whether they fit a clue in which `?` is any item and `*` any number of them.
    Fits,
    /// (text): the number of each of its letters.
    Spelling,

    // The board, in reading order. A hole is no cell; a link needs both its cells, and an edge or
    // a vertex at least one.
    Cells,
    Edges,
    Links,
    Vertices,
    /// Top (left to right), bottom, left (top to bottom), right.
    Sides,
    /// They span holes.
    Rows,
    Columns,
    Regions,
    Height,
    Width,
    /// The cells that have an edge with no other cell.
    Border,
    /// The ways that links run, clockwise from the top.
    Directions,
    /// Whether the grid lies in the plane with no two links crossing.
    IsFlat,
    /// Whether the cells are squares.
    IsSquare,
    /// (rows, columns): each such block that is all cells.
    Windows,
    /// (k): each k cells in a line, across, down or diagonal, once.
    Lines,
    /// (cells): each longest straight run of them, single cells too. Those across come first, in
    /// the reading order of their first cells, then those down, in the same order.
    Runs,
    /// (cells, rotate, reflect): each copy of that shape that is all cells, once.
    Placements,
    /// (n, cells?): each connected set of n of those cells, or of the whole board, once.
    Polyominoes,
    /// (symbol): the cells of the shape of that name, at the top left. They may leave the board.
    NamedCells,
    /// (lists of cells, or marks): a different cell for each, if possible its first.
    Seats,

    // Places and directions. A place may lie off the board, where it has no fields.
    /// (row, column), from 1.
    Cell,
    /// (rows down, columns right): a direction.
    Offset,
    /// (direction): a quarter turn clockwise, or on hexagons and triangles a sixth.
    Turn,
    /// (direction, direction).
    AddDirections,
    /// (direction, number). `-way` is this with -1.
    ScaleDirection,
    /// (place, direction): the place of the same kind that far away. `c + right`.
    Shift,
    /// (to, from): the direction between two places of one kind. `a - b`.
    /// Undefined if they are not a whole number of cells apart.
    Displacement,
    /// (place, direction): the places beyond it, up to the first that is off the board.
    /// Undefined for a direction of no length.
    Ray,
    /// (cell, direction). Undefined unless the cell has one that way.
    Link,
    Edge,
    /// (place, cells): the place half a turn about the centre of the cells' bounding box.
    /// Undefined if there are no cells.
    Mirror,
    /// (direction): the symbol that stores it in a layer.
    ArrowOf,
    /// (symbol): the direction that it stores.
    WayOfArrow,

    // Properties of one place. Lists hold only places on the board, in reading order.
    /// Of a cell, or of the cell below and to the right of another place; of a direction, how far
    /// down it goes. The top side is row 0.
    RowOf,
    ColumnOf,
    /// Cells or vertices that share a side or an edge; links or edges that share an end.
    Neighbours,
    /// Of a cell: those that share a corner with it.
    Touching,
    /// Those that a vertex, edge or link touches; a side's row or column, read from that side.
    CellsOf,
    /// Of a cell or a vertex.
    EdgesOf,
    /// Of a cell.
    LinksOf,
    /// Of a cell or an edge.
    VerticesOf,
    /// Of a cell: its region, or the empty list.
    RegionOf,
    /// Of a side: inwards. Of a link or an edge: right if it lies across, else down.
    WayOf,
    /// Of a diagonal link: the other diagonal, which may be off the board.
    Crosses,
    /// Of a link, the edge that it crosses; of an edge, that link, which may be off the board.
    Across,

    // Properties of a list of cells, which may be empty.
    /// Equal for two sets that a shift, turn or reflection maps onto each other.
    ShapeOf,
    /// Equal for two sets that a shift maps onto each other.
    FormOf,
    /// Whether they fill their bounding box.
    IsRectangle,
    /// The same, and the box is as high as it is wide.
    IsSquareBlock,
    /// Whether they never hold all the cells round a vertex.
    IsThin,
    /// Whether a half turn leaves their form as it is.
    IsSymmetric,
    /// Of its bounding box.
    HeightOf,
    WidthOf,

    // Graphs. Without joins, places are joined to their `Neighbours`. A join counts only if both
    // its ends are among the places. A group is in reading order.
    /// (places, joins?). True if there are none.
    Connected,
    /// (places, joins?), in the reading order of their first places.
    Groups,
    /// (starts, places, joins?): every place in the same group as one of the list `starts`.
    Group,
    /// (joins): they form exactly one cycle and nothing else.
    Loop,
    /// (joins): they form exactly one line with two ends and nothing else.
    Path,
    /// (joins): they form no cycle.
    Acyclic,
    /// (from, to, places, joins?): the steps of a shortest way. Undefined if there is none.
    Distance,
    /// (start, steps): the start and the places that it leads to, in order. A step is a list of two
    /// places, and of those that leave a place the first is taken. Undefined if it never ends.
    Trail,

    // Segments: links between any two cells, and edges between any two vertices.
    /// (cells or vertices): one for each two of them that are on the board.
    Segments,
    /// (join, join): whether the straight lines between their ends cross, inside both.
    Intersect,
    /// (join, place): whether the place lies on that line, strictly between its ends.
    Covers,

    // Games.
    Mover,
    Opponent,
}
