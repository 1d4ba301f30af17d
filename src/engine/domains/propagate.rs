//! Narrows a state until nothing more follows.

use std::mem::{replace, take};

use super::network::Network;
use super::state::State;
use super::{Indices, MOST_VALUES, Scope, each, members};

/// The variables to blame for a contradiction.
type Culprits = Scope;

pub struct Propagation<'a> {
    network: &'a Network,
    state: &'a mut State,
    /// The places of each value when its groups were last looked at.
    seen: [Scope; MOST_VALUES],
    all_cages: Indices,
    due_cages: Indices,
    due_totals: Indices,
    /// About how many constraints have been looked at.
    pub work: u64,
}

impl<'a> Propagation<'a> {
    pub fn new(network: &'a Network, state: &'a mut State, seen: [Scope; MOST_VALUES]) -> Self {
        let all_cages = !Indices::MAX.unbounded_shl(network.cages.len() as u32);
        Propagation { network, state, seen, all_cages, due_cages: 0, due_totals: 0, work: 0 }
    }

    /// Takes the cheapest constraints first.
    pub fn run(&mut self) -> Result<(), Culprits> {
        self.settle()?;
        loop {
            if self.due_cages != 0 {
                members(self.due_cages).try_for_each(|index| self.narrow_cage(index))?;
            } else if self.seen != self.state.places {
                self.scan_groups()?;
                self.settle()?;
            } else if self.due_totals != 0 {
                for index in members(self.due_totals) {
                    let total = &self.network.totals[index];
                    self.due_totals ^= 1 << index;
                    total.narrow(self.state, &self.network.peers).ok_or(total.scope)?;
                    self.settle()?;
                }
            } else {
                return Ok(());
            }
        }
    }

    fn narrow_cage(&mut self, index: usize) -> Result<(), Culprits> {
        let (scope, before) = (self.network.groups[index], self.state.held[index]);
        let (held, placed) = self.network.cages[index].narrow(self.state, before).ok_or(scope)?;
        self.state.held[index] = held;
        for value in each(held & !placed & !before) {
            self.state.wanted[value] |= 1 << index;
            self.require(scope, value).ok_or(scope)?;
        }
        // Its own changes give it little to add, unless they lead to others.
        let is_done = self.state.changed & self.network.related | self.state.settled == 0;
        self.settle()?;
        self.due_cages &= !(Indices::from(is_done) << index);
        Ok(())
    }

    /// Propagates settled values and relations, and notes what else has become due.
    #[inline]
    fn settle(&mut self) -> Result<(), Culprits> {
        let network = self.network;
        self.work += 1;
        while self.state.changed != 0 {
            let state = &mut *self.state;
            while let Some(variable) = members(state.settled).next() {
                state.settled ^= 1 << variable;
                state.open ^= 1 << variable;
                let value = each(state.domains[variable]).next().ok_or(0u128)?;
                state.wanted[value] &= !network.readers[variable].groups;
                state.remove(network.peers[variable], value).ok_or(1u128 << variable)?;
            }
            let changed = take(&mut state.changed);
            for readers in members(changed).map(|variable| &network.readers[variable]) {
                self.due_cages |= readers.groups & self.all_cages;
                self.due_totals |= readers.totals;
            }
            members(changed & network.related).try_for_each(|it| self.follow_arcs(it))?;
        }
        Ok(())
    }

    fn follow_arcs(&mut self, variable: usize) -> Result<(), Culprits> {
        let arcs = &self.network.arcs[variable];
        self.work += 1 + arcs.len() as u64 / 4;
        for (other, partners) in arcs {
            let values = each(self.state.domains[variable]);
            let allowed = values.fold(0, |all, value| all | partners[value]);
            self.state.keep(*other, allowed).ok_or(1u128 << variable | 1 << other)?;
        }
        Ok(())
    }

    /// Looks again at each group that wants a value, and where it has lost a place.
    fn scan_groups(&mut self) -> Result<(), Culprits> {
        let network = self.network;
        for value in 0..MOST_VALUES {
            let places = self.state.places[value];
            let lost = replace(&mut self.seen[value], places) ^ places;
            if lost == 0 {
                continue;
            }
            self.work += 2;
            let touched = members(lost).fold(0, |all, it| all | network.readers[it].groups);
            for scope in members(touched & self.state.wanted[value]).map(|it| network.groups[it]) {
                self.require(scope, value).ok_or(scope & lost)?;
            }
        }
        Ok(())
    }

    /// One of the variables takes the value. So a cage around all that can holds it, and a peer of
    /// all that can doesn't take it.
    #[inline(always)]
    fn require(&mut self, variables: Scope, value: usize) -> Option<()> {
        let (Network { peers, readers, groups, .. }, state) = (self.network, &mut *self.state);
        let takers = variables & state.places[value];
        let (first, last) = (takers.trailing_zeros() as usize, takers.checked_ilog2()? as usize);
        if first == last {
            return state.keep(first, 1 << value);
        }
        // The two that are furthest apart seldom have much in common, which spares the loops.
        let shared = readers[first].groups & readers[last].groups;
        for index in members(shared & self.all_cages & !state.wanted[value]) {
            if takers & !groups[index] == 0 {
                state.held[index] |= 1 << value;
                state.wanted[value] |= 1 << index;
                self.due_cages |= 1 << index;
            }
        }
        match state.places[value] & peers[first] & peers[last] {
            0 => Some(()),
            losers => state.remove(members(takers).fold(losers, |all, it| all & peers[it]), value),
        }
    }
}
