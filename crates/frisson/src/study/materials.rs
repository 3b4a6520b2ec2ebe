//! Reading a protocol file, and finding the files that it names.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use frisson_formats::{Error, read_small};
use toml::{Table, Value};

use super::{Feedback, Kind, Protocol, protocol::Design};

const PICTURE_EXTENSIONS: [&str; 5] = ["jpg", "jpeg", "png", "webp", "gif"];

/// A protocol, with the files that it names.
#[derive(Debug, Clone)]
pub struct Materials {
    /// The protocol.
    pub protocol: Protocol,
    /// The lab's pictures by name; none if drawn ones stand in.
    pub pictures: BTreeMap<String, PathBuf>,
    /// The film for the break.
    pub video: Option<PathBuf>,
    /// The model that re-ranks search results.
    pub feedback: Option<Feedback>,
}

impl Materials {
    /// Reads a protocol file. What it leaves out, or everything if there is none, is the paper's.
    pub fn load(kind: Kind, file: Option<&Path>) -> Result<Self, Error> {
        let Some(file) = file else { return Self::parse(kind, "", Path::new("")) };
        let folder = file.parent().unwrap_or(file);
        Self::parse(kind, &read_small(file)?, folder).map_err(|error| error.in_file(file))
    }

    fn parse(kind: Kind, text: &str, folder: &Path) -> Result<Self, Error> {
        let invalid = |error: toml::de::Error| Error::invalid(error.to_string().trim_end());
        let mut fields: Table = kind.default_protocol().parse().map_err(invalid)?;
        overlay(&mut fields, text.parse().map_err(invalid)?, kind)?;
        let protocol: Protocol = fields.try_into().map_err(invalid)?;
        protocol.check()?;

        let (mut pictures, mut video) = (BTreeMap::new(), None);
        if let Design::Stress(design) = &protocol.design {
            if !design.pictures.is_empty() {
                pictures = pictures_in(&folder.join(&design.pictures), design.pictures_needed())?;
            }
            video = (!design.break_video.is_empty()).then(|| folder.join(&design.break_video));
        }
        match video.as_ref().filter(|video| !video.is_file()) {
            Some(video) => Err(Error::invalid(format!("there is no {}", video.display()))),
            None => Ok(Self { protocol, pictures, video, feedback: None }),
        }
    }
}

fn overlay(defaults: &mut Table, given: Table, kind: Kind) -> Result<(), Error> {
    for (key, value) in given {
        let refusal = |fault: String| {
            Error::invalid(format!("`{key}` {fault}; see `frisson study protocol {kind}`"))
        };
        match (defaults.get_mut(&key), value) {
            (None, _) => {
                return Err(refusal("is no setting of this study, or is misplaced".into()));
            }
            (Some(Value::Table(inner)), Value::Table(given)) => overlay(inner, given, kind)?,
            (Some(_), Value::Integer(..0)) => return Err(refusal("cannot be negative".into())),
            (Some(slot @ Value::Float(_)), Value::Integer(whole)) => *slot = (whole as f64).into(),
            (Some(slot), value) if slot.same_type(&value) => *slot = value,
            (Some(slot), _) => return Err(refusal(format!("must be of type {}", slot.type_str()))),
        }
    }
    Ok(())
}

fn pictures_in(folder: &Path, needed: usize) -> Result<BTreeMap<String, PathBuf>, Error> {
    let refusal = |fault: String| Error::invalid(format!("pictures: {} {fault}", folder.display()));
    let entries =
        fs::read_dir(folder).map_err(|cause| refusal(format!("is unreadable: {cause}")))?;
    let picture = |entry: fs::DirEntry| {
        let name = entry.file_name().into_string().ok().filter(|name| !name.starts_with('.'))?;
        let extension = name.rsplit_once('.')?.1.to_lowercase();
        PICTURE_EXTENSIONS.contains(&&*extension).then(|| (name, entry.path()))
    };
    let pictures: BTreeMap<_, _> = entries.flatten().filter_map(picture).collect();
    if pictures.len() < needed {
        return Err(refusal(format!(
            "has {} JPEG, PNG, WebP or GIF files, and {needed} are needed so that none is \
             repeated; add more, or lower `days` or `pictures_per_block`",
            pictures.len()
        )));
    }
    Ok(pictures)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_in_a_protocol_is_named() {
        for (text, named) in [
            ("[stress]\nstrop_s = 3", "`strop_s` is no setting"),
            ("[search]\nqueries = 3", "`search` is no setting"),
            ("[stress]\ndays = 'four'", "`days` must be of type integer"),
            ("[stress]\nanswer_s = nan", "answer_s is NaN"),
            ("[stress]\npictures = 'src'", "has 0 JPEG"),
            ("[stress]\n\ndays 4", "line 3"),
        ] {
            let error = Materials::parse(Kind::Stress, text, Path::new("")).unwrap_err();
            assert!(error.to_string().contains(named), "{error}");
        }
    }
}
