//! A table of calls: which ones stop for achro, and who answers each. The filters are made from it.

use std::ffi::c_long;

use super::filter::{Condition, Rule};
use super::thread::{Reply, Thread};

/// `Reply::Pass` leaves the call to the next row that fits, and at last to the kernel.
pub type Handler<Context> = fn(&Context, &mut Thread) -> nix::Result<Reply>;

/// In which processes a row's call stops.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    All,
    /// In qemu.
    Emulated,
    /// Only for the descriptors that achro has asked for. This is the index of that argument. So reading and writing
    /// other files costs nothing.
    Descriptor(usize),
}

pub struct Row<Context> {
    number: c_long,
    handler: Handler<Context>,
    conditions: Vec<Condition>,
    scope: Scope,
}

pub fn row<Context>(number: c_long, handler: Handler<Context>) -> Row<Context> {
    Row { number, handler, conditions: Vec::new(), scope: Scope::All }
}

impl<Context> Row<Context> {
    pub fn when(mut self, condition: Condition) -> Self {
        self.conditions.push(condition);
        self
    }

    pub fn only(self, scope: Scope) -> Self {
        Self { scope, ..self }
    }
}

pub struct Table<Context>(Vec<Row<Context>>);

impl<Context> Table<Context> {
    /// The rows of one call keep their order.
    pub fn new(mut rows: Vec<Row<Context>>) -> Self {
        rows.sort_by_key(|row| row.number);
        Self(rows)
    }

    pub fn rules(&self, scope: Scope) -> impl Iterator<Item = Rule> {
        self.0.iter().filter(move |row| row.scope == scope).map(|row| (row.number, row.conditions.clone()))
    }

    pub fn rules_for_descriptor(&self, fd: u32) -> impl Iterator<Item = Rule> {
        self.0.iter().filter_map(move |row| {
            let Scope::Descriptor(index) = row.scope else { return None };
            Some((row.number, [&[Condition::is_descriptor(index, fd)], &row.conditions[..]].concat()))
        })
    }

    pub fn answer(&self, context: &Context, thread: &mut Thread) -> Reply {
        let call = thread.call;
        let rows = &self.0[self.0.partition_point(|row| row.number < call.number)..];
        for row in rows.iter().take_while(|row| row.number == call.number) {
            let is_in_scope = row.scope != Scope::Emulated || thread.is_emulated;
            if is_in_scope && row.conditions.iter().all(|condition| condition.holds(&call)) {
                match (row.handler)(context, thread) {
                    Ok(Reply::Pass) => {}
                    Ok(reply) => return reply,
                    Err(errno) => return Reply::Return(-(errno as i64)),
                }
            }
        }
        Reply::Pass
    }
}
