//! The seccomp filters that pick out calls for achro. Every other call goes straight to the kernel.

use std::collections::BTreeMap;
use std::ffi::c_long;

use nix::errno::Errno;
use seccompiler::SeccompCmpArgLen::{Dword, Qword};
use seccompiler::SeccompCmpOp::{Ge, MaskedEq, Ne};
use seccompiler::{BackendError, BpfProgram, SeccompAction, SeccompCondition, SeccompFilter, SeccompRule};

use super::registers::Call;

/// The kernel limits the filters' total size, so one filter serves every descriptor from here on.
pub const HIGH_DESCRIPTORS: u32 = 32;

/// A test of one of a call's arguments, by its index. All but `IsNotNull` look at the lower 32 bits.
#[derive(Clone, Copy)]
pub enum Condition {
    Is(usize, u32),
    IsAtLeast(usize, u32),
    LacksBit(usize, u32),
    IsNotNull(usize),
}

impl Condition {
    /// Holds if the argument with this index is the descriptor `fd`, or if both are high ones.
    pub fn is_descriptor(index: usize, fd: u32) -> Self {
        match fd {
            HIGH_DESCRIPTORS.. => Self::IsAtLeast(index, HIGH_DESCRIPTORS),
            _ => Self::Is(index, fd),
        }
    }

    pub fn holds(self, call: &Call) -> bool {
        match self {
            Self::Is(index, value) => call.arguments[index] as u32 == value,
            Self::IsAtLeast(index, value) => call.arguments[index] as u32 >= value,
            Self::LacksBit(index, bit) => call.arguments[index] as u32 & bit == 0,
            Self::IsNotNull(index) => call.arguments[index] != 0,
        }
    }

    fn compile(self) -> Result<SeccompCondition, BackendError> {
        let (index, length, comparison, value) = match self {
            Self::Is(index, value) => (index, Dword, seccompiler::SeccompCmpOp::Eq, value),
            Self::IsAtLeast(index, value) => (index, Dword, Ge, value),
            Self::LacksBit(index, bit) => (index, Dword, MaskedEq(bit.into()), 0),
            Self::IsNotNull(index) => (index, Qword, Ne, 0),
        };
        SeccompCondition::new(index as u8, length, comparison, value.into())
    }
}

/// Picks out the call with this number if all the conditions hold.
pub type Rule = (c_long, Vec<Condition>);

pub struct Filter(pub BpfProgram);

impl Filter {
    pub fn new(rules: impl IntoIterator<Item = Rule>) -> nix::Result<Self> {
        let mut by_call: BTreeMap<_, Vec<_>> = BTreeMap::new();
        rules.into_iter().for_each(|(number, conditions)| by_call.entry(number).or_default().push(conditions));
        let calls = by_call.into_iter().map(|(number, rules)| Ok((number, alternatives(rules)?)));
        let compile = || {
            let (calls, host) = (calls.collect::<Result<_, BackendError>>()?, std::env::consts::ARCH.try_into()?);
            SeccompFilter::new(calls, SeccompAction::Allow, SeccompAction::Trace(0), host)?.try_into()
        };
        compile().map(Self).map_err(|_: BackendError| Errno::EINVAL)
    }

    /// As an array of `struct sock_filter`.
    pub fn to_bytes(&self) -> Vec<u8> {
        let fields =
            self.0.iter().map(|op| [&op.code.to_ne_bytes()[..], &[op.jt, op.jf], &op.k.to_ne_bytes()].concat());
        fields.flatten().collect()
    }
}

/// To seccompiler, a call with no rules is always picked.
fn alternatives(rules: Vec<Vec<Condition>>) -> Result<Vec<SeccompRule>, BackendError> {
    if rules.iter().any(Vec::is_empty) {
        return Ok(Vec::new());
    }
    let compile = |rule: Vec<Condition>| rule.into_iter().map(Condition::compile).collect::<Result<_, _>>();
    rules.into_iter().map(|rule| SeccompRule::new(compile(rule)?)).collect()
}
