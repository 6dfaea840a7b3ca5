//! `#[serde(with = "path_bytes")]`: serde refuses a path that is not UTF-8, so these go as bytes.

use std::ffi::OsString;
use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A path, or an option, a list or a pair of them.
pub trait Paths: Clone {
    type Bytes: Serialize + DeserializeOwned;

    fn into_bytes(self) -> Self::Bytes;

    fn from_bytes(bytes: Self::Bytes) -> Self;
}

pub fn serialize<T: Paths, S: Serializer>(paths: &T, serializer: S) -> Result<S::Ok, S::Error> {
    paths.clone().into_bytes().serialize(serializer)
}

pub fn deserialize<'de, T: Paths, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    T::Bytes::deserialize(deserializer).map(T::from_bytes)
}

impl Paths for PathBuf {
    type Bytes = OsString;

    fn into_bytes(self) -> OsString {
        self.into()
    }

    fn from_bytes(bytes: OsString) -> Self {
        bytes.into()
    }
}

impl<T: Paths> Paths for Option<T> {
    type Bytes = Option<T::Bytes>;

    fn into_bytes(self) -> Self::Bytes {
        self.map(T::into_bytes)
    }

    fn from_bytes(bytes: Self::Bytes) -> Self {
        bytes.map(T::from_bytes)
    }
}

impl<T: Paths> Paths for Vec<T> {
    type Bytes = Vec<T::Bytes>;

    fn into_bytes(self) -> Self::Bytes {
        self.into_iter().map(T::into_bytes).collect()
    }

    fn from_bytes(bytes: Self::Bytes) -> Self {
        bytes.into_iter().map(T::from_bytes).collect()
    }
}

impl<T: Paths> Paths for (T, T) {
    type Bytes = (T::Bytes, T::Bytes);

    fn into_bytes(self) -> Self::Bytes {
        (self.0.into_bytes(), self.1.into_bytes())
    }

    fn from_bytes(bytes: Self::Bytes) -> Self {
        (T::from_bytes(bytes.0), T::from_bytes(bytes.1))
    }
}
