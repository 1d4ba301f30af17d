//! Lines that join pairs of nodes: each node carries the number of the line through it.
//!
//! The degrees make every line run from one end to another, so it is enough that the numbers agree
//! along it. They are written in binary, which is both smaller and quicker than a literal a line.

use puz_base::budget::Stop;
use puz_engine::search::Lit;

use super::view::View;

pub fn lower(view: &mut View, pairs: &[[u32; 2]]) -> Result<(), Stop> {
    let network = view.network.clone();
    let mut owners = vec![None; view.nodes.len()];
    for (line, pair) in pairs.iter().enumerate() {
        pair.iter().for_each(|&end| owners[end as usize] = Some(line));
    }
    let width = pairs.len().next_power_of_two().ilog2() as usize;
    let mut digits: Vec<Lit> = Vec::with_capacity(width * owners.len());
    for (node, owner) in (0..).zip(owners) {
        if let Some(line) = owner {
            digits.extend((0..width).map(|digit| Lit::constant(line >> digit & 1 == 1)));
            continue;
        }
        let edges: Vec<Lit> = network.around(node).iter().map(|step| step.lit).collect();
        let used = view.lowering.any_shared(&edges);
        for _ in 0..width {
            let digit = view.solver().fresh();
            view.clause(&[!digit, used]);
            digits.push(digit);
        }
    }
    let label = |node: u32| &digits[node as usize * width..][..width];
    for &(first, second, on) in &network.edges {
        view.share(on, label(first), label(second))?;
    }
    Ok(())
}
