//! That a graph is one piece, is one loop, or has no cycle.

use std::rc::Rc;

use puz_solver::model::{Bit, Node};

use super::Web;
use super::forest::Forest;
use crate::deduce::effort;
use crate::deduce::knowledge::{Gist, Inferences, Knowledge};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Connected,
    Loop,
    Acyclic,
}

pub struct Shape {
    kind: Kind,
    atom: Bit,
    web: Rc<Web>,
}

const UNREACHED: u32 = u32::MAX;

/// A depth-first search over all that might be on, which finds its cuts (Hopcroft and Tarjan).
struct Search {
    order: Vec<u32>,
    /// By node, its place in `order`.
    numbers: Vec<u32>,
    /// The rest are by that place.
    parents: Vec<(u32, Bit)>,
    sizes: Vec<u32>,
    lows: Vec<u32>,
}

impl Search {
    fn new(web: &Web, root: u32, known: &Knowledge) -> Search {
        let mut numbers = vec![UNREACHED; web.nodes.len()];
        numbers[root as usize] = 0;
        let (order, parents) = (vec![root], vec![(0, Bit::TRUE)]);
        let mut search = Search { order, numbers, parents, sizes: vec![1], lows: vec![0] };
        let mut stack = vec![(0, web.around(root).iter())];
        while let Some((own, steps)) = stack.last_mut() {
            let (own, parent) = (*own, search.parents[*own as usize].0);
            match steps.find(|&&step| web.bar(step, known).is_none()) {
                Some(&(next, edge)) if search.numbers[next as usize] == UNREACHED => {
                    let number = search.order.len() as u32;
                    search.numbers[next as usize] = number;
                    search.order.push(next);
                    search.parents.push((own, edge));
                    search.sizes.push(1);
                    search.lows.push(number);
                    stack.push((number, web.around(next).iter()));
                }
                Some(&(next, _)) if search.numbers[next as usize] == parent => {}
                Some(&(next, _)) => {
                    let low = &mut search.lows[own as usize];
                    *low = search.numbers[next as usize].min(*low);
                }
                None => {
                    stack.pop();
                    if own != 0 {
                        let [own, parent] = [own as usize, parent as usize];
                        search.sizes[parent] += search.sizes[own];
                        search.lows[parent] = search.lows[parent].min(search.lows[own]);
                    }
                }
            }
        }
        search
    }
}

impl Shape {
    pub fn new(node: &Node, atom: Bit, web: Rc<Web>) -> Option<Shape> {
        let kind = match node {
            Node::Connected(_) => Kind::Connected,
            Node::Loop(_) => Kind::Loop,
            Node::Acyclic(_) => Kind::Acyclic,
            _ => return None,
        };
        Some(Shape { kind, atom, web })
    }

    pub fn infer(&self, known: &Knowledge, found: &mut Inferences) {
        let web = &*self.web;
        if known.is_false(self.atom) {
            return;
        }
        if self.kind != Kind::Connected {
            self.avoid_cycles(known, found);
        }
        let root = match self.kind {
            Kind::Connected => {
                web.all().map(|it| (it, web.node(it))).find(|it| known.is_true(it.1))
            }
            Kind::Loop => web.edges.iter().map(|it| (it.0, it.2)).find(|it| known.is_true(it.1)),
            Kind::Acyclic => None,
        };
        if let Some((root, witness)) = root {
            let search = Search::new(web, root, known);
            self.drop_unreached(&search, witness, known, found);
            self.keep_cuts(&search, witness, known, found);
        }
    }

    /// Adds what follows if the statement holds. While that is open, only a contradiction counts.
    fn conclude(
        &self,
        (known, found): (&Knowledge, &mut Inferences),
        how: (Gist, u32),
        forced: &[Bit],
        reason: impl FnOnce(&mut Vec<Bit>),
    ) {
        let broken = forced.iter().copied().find(|&bit| known.is_false(bit));
        let (forced, last) = match broken {
            _ if known.is_true(self.atom) => (forced, self.atom),
            Some(broken) => (&[!self.atom][..], !broken),
            None => return,
        };
        found.add(known, how, forced.iter().copied(), |facts| {
            reason(facts);
            facts.push(last);
        });
    }

    fn avoid_cycles(&self, known: &Knowledge, found: &mut Inferences) {
        let (web, forest) = (&*self.web, Forest::new(&self.web, known));
        let mut lines = forest.all().filter_map(|group| Some((group, forest.some_edge(group)?)));
        let lines = [lines.next(), lines.next()];
        for &(one, other, edge) in web.edges.iter().filter(|edge| !known.is_false(edge.2)) {
            let Some(group) = forest.shared(one, other) else { continue };
            if forest.is_branch(one, other) {
                continue;
            }
            let effort = if self.kind == Kind::Loop { effort::closing } else { effort::group };
            let how = (Gist::Closing, effort(forest.members(group).len()));
            let elsewhere = lines.iter().flatten().find(|line| line.0 != group);
            if self.kind == Kind::Acyclic || elsewhere.is_some() {
                self.conclude((known, found), how, &[!edge], |reason| {
                    forest.path(one, other, reason);
                    reason.extend(elsewhere.filter(|_| self.kind == Kind::Loop).map(|line| line.1));
                });
            } else if known.is_true(edge) {
                let outside =
                    web.edges.iter().filter(|it| forest.shared(it.0, it.1) != Some(group));
                let forced = Vec::from_iter(outside.map(|edge| !edge.2));
                self.conclude((known, found), how, &forced, |reason| {
                    forest.bonds(group, reason);
                    reason.push(edge);
                });
            }
        }
    }

    fn effort(&self, side: &[u32], known: &Knowledge) -> (Gist, u32) {
        let web = &*self.web;
        let is_open = |&&node: &&u32| match self.kind {
            Kind::Loop => !web.around(node).iter().any(|step| known.is_true(step.1)),
            _ => known.is_open(web.node(node)),
        };
        (Gist::Cut, effort::cut(side.len(), side.iter().filter(is_open).count()))
    }

    /// Nothing is on where no way leads from the `witness`.
    fn drop_unreached(
        &self,
        search: &Search,
        witness: Bit,
        known: &Knowledge,
        found: &mut Inferences,
    ) {
        let web = &*self.web;
        let mut areas = search.numbers.clone();
        areas.iter_mut().filter(|area| **area != UNREACHED).for_each(|area| *area = 0);
        let (mut area, mut forced) = (Vec::new(), Vec::new());
        for start in web.all().filter(|&node| !known.is_false(web.node(node))) {
            if areas[start as usize] != UNREACHED {
                continue;
            }
            area.clear();
            forced.clear();
            area.push(start);
            areas[start as usize] = start + 1;
            let mut done = 0;
            while let Some(&node) = area.get(done) {
                done += 1;
                forced.extend((self.kind == Kind::Connected).then(|| !web.node(node)));
                for &(next, edge) in
                    web.around(node).iter().filter(|&&it| web.bar(it, known).is_none())
                {
                    forced.extend((self.kind == Kind::Loop && node < next).then_some(!edge));
                    if std::mem::replace(&mut areas[next as usize], start + 1) == UNREACHED {
                        area.push(next);
                    }
                }
            }
            if !forced.is_empty() {
                let (side, name) = if area.len() <= search.order.len() {
                    (&area, start + 1)
                } else {
                    (&search.order, 0)
                };
                self.conclude((known, found), self.effort(side, known), &forced, |reason| {
                    web.fence(side.iter().copied(), |it| areas[it as usize] == name, known, reason);
                    reason.push(witness);
                });
            }
        }
    }

    /// The one way between two things that are on must be on. A loop can't use a way that is the
    /// only one.
    fn keep_cuts(&self, search: &Search, witness: Bit, known: &Knowledge, found: &mut Inferences) {
        let (web, order) = (&*self.web, &search.order);
        // The first node from this one on, in the order of the search, that is on.
        let mut next_on = order.len();
        for own in (1..order.len()).rev() {
            if known.is_true(web.node(order[own])) {
                next_on = own;
            }
            let ((parent, edge), low) = (search.parents[own], search.lows[own]);
            let (below, gate) = (own..own + search.sizes[own] as usize, order[parent as usize]);
            let is_bridge = low > parent;
            let forced = match self.kind {
                Kind::Loop if is_bridge => [!edge, Bit::TRUE],
                Kind::Connected if low >= parent && below.contains(&next_on) => {
                    [web.node(gate), if is_bridge { edge } else { Bit::TRUE }]
                }
                _ => continue,
            };
            if forced.iter().all(|&bit| known.is_true(bit)) {
                continue;
            }
            let is_below = |node: u32| below.contains(&(search.numbers[node as usize] as usize));
            // The fence of either side will do, and a person sees the smaller. Only a bridge has
            // its upper end inside.
            let is_above = |node: u32| {
                search.numbers[node as usize] != UNREACHED
                    && !is_below(node)
                    && (is_bridge || node != gate)
            };
            let takes_below = 2 * below.len() <= order.len();
            let side = match takes_below {
                true => order[below.clone()].to_vec(),
                false => Vec::from_iter(order.iter().copied().filter(|&node| is_above(node))),
            };
            self.conclude((known, found), self.effort(&side, known), &forced, |reason| {
                let is_inside = |node| if takes_below { is_below(node) } else { is_above(node) };
                web.fence(side.iter().copied(), is_inside, known, reason);
                if self.kind == Kind::Connected {
                    reason.extend([witness, web.node(order[next_on])]);
                }
            });
        }
    }
}
