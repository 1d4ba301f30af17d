//! How far over a graph the inputs of a bit reach.

/// The inputs that a bit depends on.
#[derive(Clone, Copy, PartialEq)]
pub enum Support {
    None,
    Edge([u32; 2]),
    /// Only what lies at this node: its edges, and perhaps a label.
    Node(u32),
    Wider,
}

impl Support {
    pub fn nodes(&self) -> &[u32] {
        match self {
            Support::Edge(ends) => ends,
            Support::Node(node) => std::slice::from_ref(node),
            _ => &[],
        }
    }

    pub fn and(self, other: Support) -> Support {
        match (self, other) {
            (Support::None, only) | (only, Support::None) => only,
            _ if self == other => self,
            _ => {
                let shared = self.nodes().iter().find(|node| other.nodes().contains(node));
                shared.map_or(Support::Wider, |&node| Support::Node(node))
            }
        }
    }
}
