//! The one tree representation, with its saved form.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, u32x16};
use serde::{Deserialize, Deserializer, Serialize, de};

use crate::error::{Error, intact};
use crate::vector::{BLOCK, PACK, Strip, packs};

/// A node as it is saved. A tree is its nodes listed parent first, then the left subtree, then
/// the right: with no links to follow, a damaged list cannot loop.
#[derive(Debug, Clone, Copy, Serialize)]
#[serde(untagged)]
pub(super) enum Node {
    Leaf(f32),
    /// A feature and a threshold. Values above it go right; the others, and missing ones, left.
    Split(u32, f32),
}

/// The derived reader words an error for each split before it tries that shape, which is most of
/// the time that loading a model takes.
impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NodeVisitor)
    }
}

struct NodeVisitor;

impl<'de> de::Visitor<'de> for NodeVisitor {
    type Value = Node;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a tree's node: a number or a [feature, threshold] pair")
    }

    fn visit_f64<E>(self, value: f64) -> Result<Node, E> {
        Ok(Node::Leaf(value as f32))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Node, E> {
        Ok(Node::Leaf(value as f32))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Node, E> {
        Ok(Node::Leaf(value as f32))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, pair: A) -> Result<Node, A::Error> {
        let (feature, threshold) =
            Deserialize::deserialize(de::value::SeqAccessDeserializer::new(pair))?;
        Ok(Node::Split(feature, threshold))
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct Split {
    feature: u32,
    threshold: f32,
    /// The leftmost leaf of the left subtree.
    left: u32,
    /// The leftmost leaf of the right subtree.
    right: u32,
}

/// Splits in the order of [`Node`], and leaves from left to right.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Node>", into = "Vec<Node>")]
pub(super) struct Tree {
    splits: Vec<Split>,
    leaves: Vec<f32>,
}

impl Tree {
    pub(super) fn reads_only(&self, features: usize) -> bool {
        self.splits.iter().all(|split| (split.feature as usize) < features)
    }

    /// Whether [`Self::sweep`] is quicker than a [`Self::walk`] for each row of a block.
    pub(super) fn is_small(&self) -> bool {
        self.splits.len() < 512
    }

    pub(super) fn map_leaves(mut self, change: impl Fn(f32) -> f32) -> Self {
        self.leaves.iter_mut().for_each(|leaf| *leaf = change(*leaf));
        self
    }

    /// The leaf value of the row whose features `value_of` gives.
    pub(super) fn walk(&self, value_of: impl Fn(usize) -> f32) -> f32 {
        let (mut next, mut leaves) = (0, 0..self.leaves.len());
        while leaves.len() > 1 {
            let split = self.splits[next];
            if value_of(split.feature as usize) > split.threshold {
                // A subtree has one split fewer than it has leaves.
                next += (split.right - split.left) as usize;
                leaves.start = split.right as usize;
            } else {
                next += 1;
                leaves.end = split.right as usize;
            }
        }
        self.leaves[leaves.start]
    }

    /// The leaf values of a block of rows, without a branch: each row starts at the leftmost
    /// leaf, and each split in turn moves those that stand at its left and belong at its right.
    #[inline(always)]
    pub(super) fn sweep<S: Simd>(&self, simd: S, block: &[Strip]) -> [f32; BLOCK] {
        let start = (u32x16::splat(simd, 0), f32x16::splat(simd, self.leaves[0]));
        let mut rows = [start; BLOCK / PACK];
        for split in &self.splits {
            let right = u32x16::splat(simd, split.right);
            let right_leaf = f32x16::splat(simd, self.leaves[split.right as usize]);
            let values = packs(simd, &block[split.feature as usize].0);
            for ((places, leaves), values) in rows.iter_mut().zip(values) {
                let moves = places.simd_eq(split.left) & values.simd_gt(split.threshold);
                (*places, *leaves) =
                    (moves.select(right, *places), moves.select(right_leaf, *leaves));
            }
        }
        let mut found = [0.0; BLOCK];
        for (pack, (_, leaves)) in found.chunks_exact_mut(PACK).zip(rows) {
            leaves.store_slice(pack);
        }
        found
    }
}

impl TryFrom<Vec<Node>> for Tree {
    type Error = Error;

    fn try_from(nodes: Vec<Node>) -> Result<Self, Error> {
        let (mut splits, mut leaves) = (Vec::new(), Vec::new());
        let mut lacking_right = Vec::new();
        let mut complete = false;
        for node in nodes {
            intact(!complete, "a tree goes on after its last leaf")?;
            let (Node::Leaf(number) | Node::Split(_, number)) = node;
            intact(number.is_finite(), "a tree holds a number that is out of range")?;
            match node {
                Node::Split(feature, threshold) => {
                    lacking_right.push(splits.len());
                    splits.push(Split { feature, threshold, left: leaves.len() as u32, right: 0 });
                }
                Node::Leaf(value) => {
                    leaves.push(value);
                    match lacking_right.pop() {
                        Some(parent) => splits[parent].right = leaves.len() as u32,
                        None => complete = true,
                    }
                }
            }
        }
        intact(complete, "a tree ends before its last leaf")?;
        Ok(Self { splits, leaves })
    }
}

impl From<Tree> for Vec<Node> {
    fn from(tree: Tree) -> Self {
        let mut splits = tree.splits.iter().peekable();
        let mut nodes = Vec::new();
        for (place, &value) in (0..).zip(&tree.leaves) {
            while let Some(split) = splits.next_if(|split| split.left == place) {
                nodes.push(Node::Split(split.feature, split.threshold));
            }
            nodes.push(Node::Leaf(value));
        }
        nodes
    }
}
