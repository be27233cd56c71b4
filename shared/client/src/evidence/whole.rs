use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

/// A slim object beside its whole JSON, for a write that must send the object back.
#[derive(Debug, Clone)]
pub struct Whole<T> {
    pub object: T,
    pub json: Box<RawValue>,
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Whole<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = Box::<RawValue>::deserialize(deserializer)?;
        let object = serde_json::from_str(json.get()).map_err(serde::de::Error::custom)?;
        Ok(Self { object, json })
    }
}
