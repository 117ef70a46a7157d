//! The model itself: six BERT layers, and then the mean over a text's tokens.
//!
//! Every matrix that passes through has a row for each token. The texts of a batch are stacked in
//! one matrix with no padding, and only attention needs to know where each begins and ends.
//! The sizes are constants, since the weights are pinned by their hash.

use std::f32::consts::SQRT_2;
use std::fmt::Display;
use std::ops::Range;

use ndarray::{Array1, Array2, ArrayViewMut1, Axis, AxisDescription, Slice};
use safetensors::SafeTensors;

use super::{Vector, numbers};
use crate::core::error::{Error, ErrorCode, Result};

/// How many numbers stand for a token, and for a whole text.
pub const WIDTH: usize = 384;
const LAYERS: usize = 6;
const HEADS: usize = 12;
const HEAD_WIDTH: usize = WIDTH / HEADS;
/// Keeps `Norm` from dividing by zero.
const EPSILON: f32 = 1e-12;

type Matrix = Array2<f32>;
const ROWS: Axis = Axis(0);

pub(super) struct Bert<'f> {
    words: Table<'f>,
    positions: Table<'f>,
    /// BERT can tell two sentences of one input apart. Here all is the first.
    first_sentence: Array1<f32>,
    norm: Norm,
    layers: Vec<Layer>,
}

impl<'f> Bert<'f> {
    pub fn load(file: &'f [u8]) -> Result<Self> {
        let weights = Weights(SafeTensors::deserialize(file).map_err(unusable)?);
        let layers = (0..LAYERS).map(|number| Layer::load(&weights, number));
        Ok(Self {
            words: weights.table("embeddings.word_embeddings")?,
            positions: weights.table("embeddings.position_embeddings")?,
            first_sentence: weights.table("embeddings.token_type_embeddings")?.row(0),
            norm: weights.norm("embeddings.LayerNorm")?,
            layers: layers.collect::<Result<_>>()?,
        })
    }

    /// A vector for each text, given as its tokens.
    pub fn embed(&self, texts: &[Vec<usize>]) -> Vec<Vector> {
        let mut state = Matrix::zeros((texts.iter().map(Vec::len).sum(), WIDTH));
        let mut rows_of_texts = Vec::new();
        let mut start = 0;
        for tokens in texts {
            for (position, token) in tokens.iter().enumerate() {
                let row = self.words.row(*token) + self.positions.row(position);
                state.row_mut(start + position).assign(&row);
            }
            rows_of_texts.push(start..start + tokens.len());
            start += tokens.len();
        }
        state = self.norm.apply(state + &self.first_sentence);
        for layer in &self.layers {
            state = layer.apply(&state, &rows_of_texts);
        }
        let rows_of_texts = rows_of_texts.into_iter();
        rows_of_texts.map(|rows| pooled(&state, rows)).collect()
    }
}

/// The mean of these rows, at a length of 1.
fn pooled(state: &Matrix, rows: Range<usize>) -> Vector {
    let sum = state.slice_axis(ROWS, rows.into()).sum_axis(ROWS);
    let length = sum.dot(&sum).sqrt();
    (sum / length).to_vec()
}

struct Layer {
    query: Linear,
    key: Linear,
    value: Linear,
    merge_heads: Linear,
    attention_norm: Norm,
    widen: Linear,
    narrow: Linear,
    output_norm: Norm,
}

impl Layer {
    fn load(weights: &Weights<'_>, number: usize) -> Result<Self> {
        let layer = format!("encoder.layer.{number}");
        Ok(Self {
            query: weights.linear(&format!("{layer}.attention.self.query"))?,
            key: weights.linear(&format!("{layer}.attention.self.key"))?,
            value: weights.linear(&format!("{layer}.attention.self.value"))?,
            merge_heads: weights.linear(&format!("{layer}.attention.output.dense"))?,
            attention_norm: weights.norm(&format!("{layer}.attention.output.LayerNorm"))?,
            widen: weights.linear(&format!("{layer}.intermediate.dense"))?,
            narrow: weights.linear(&format!("{layer}.output.dense"))?,
            output_norm: weights.norm(&format!("{layer}.output.LayerNorm"))?,
        })
    }

    fn apply(&self, input: &Matrix, rows_of_texts: &[Range<usize>]) -> Matrix {
        let attended = self.merge_heads.apply(&self.attend(input, rows_of_texts));
        let attended = self.attention_norm.apply(attended + input);
        let wide = self.widen.apply(&attended).mapv_into(gelu);
        self.output_norm.apply(self.narrow.apply(&wide) + attended)
    }

    /// In each head, a token becomes a blend of its text's tokens, by how well their keys fit it.
    fn attend(&self, input: &Matrix, rows_of_texts: &[Range<usize>]) -> Matrix {
        let queries = self.query.apply(input) / (HEAD_WIDTH as f32).sqrt();
        let keys = self.key.apply(input);
        let values = self.value.apply(input);
        let mut blended = Matrix::zeros(input.dim());
        for rows in rows_of_texts {
            for head in 0..HEADS {
                let part = block(rows, head);
                let own_keys = keys.slice_each_axis(&part);
                let mut shares = queries.slice_each_axis(&part).dot(&own_keys.t());
                shares.rows_mut().into_iter().for_each(softmax);
                let blend = shares.dot(&values.slice_each_axis(&part));
                blended.slice_each_axis_mut(&part).assign(&blend);
            }
        }
        blended
    }
}

/// Selects one text's rows and one head's columns. `ndarray`'s own macro for this needs `unsafe`.
fn block(rows: &Range<usize>, head: usize) -> impl Fn(AxisDescription) -> Slice {
    move |along| match along.axis {
        ROWS => Slice::from(rows.clone()),
        _ => Slice::from(head * HEAD_WIDTH..(head + 1) * HEAD_WIDTH),
    }
}

/// Turns scores into shares that add up to 1.
fn softmax(mut row: ArrayViewMut1<'_, f32>) {
    // Taking off the highest changes no share, and keeps `exp` from overflowing.
    let highest = row.fold(f32::MIN, |highest, score| highest.max(*score));
    row.mapv_inplace(|score| (score - highest).exp());
    row /= row.sum();
}

fn gelu(x: f32) -> f32 {
    0.5 * x * (1.0 + libm::erff(x / SQRT_2))
}

struct Linear {
    /// A row for each output.
    weight: Matrix,
    bias: Array1<f32>,
}

impl Linear {
    fn apply(&self, input: &Matrix) -> Matrix {
        input.dot(&self.weight.t()) + &self.bias
    }
}

/// Layer normalisation: brings each row to a mean of 0 and a variance of 1, then scales it.
struct Norm {
    scale: Array1<f32>,
    bias: Array1<f32>,
}

impl Norm {
    fn apply(&self, mut matrix: Matrix) -> Matrix {
        for mut row in matrix.rows_mut() {
            row -= row.sum() / WIDTH as f32;
            row /= (row.dot(&row) / WIDTH as f32 + EPSILON).sqrt();
        }
        matrix * &self.scale + &self.bias
    }
}

/// Rows that stay in the file until they are asked for. Those of the words are half of the model.
struct Table<'f>(&'f [u8]);

impl Table<'_> {
    fn row(&self, number: usize) -> Array1<f32> {
        const ROW_BYTES: usize = WIDTH * size_of::<f32>();
        numbers(&self.0[number * ROW_BYTES..][..ROW_BYTES]).into()
    }
}

struct Weights<'f>(SafeTensors<'f>);

impl<'f> Weights<'f> {
    fn table(&self, name: &str) -> Result<Table<'f>> {
        self.bytes(name, "weight").map(Table)
    }

    fn linear(&self, name: &str) -> Result<Linear> {
        let weight = numbers(self.bytes(name, "weight")?);
        let bias = numbers(self.bytes(name, "bias")?);
        let shape = (bias.len(), weight.len() / bias.len());
        Ok(Linear {
            weight: Matrix::from_shape_vec(shape, weight).map_err(unusable)?,
            bias: bias.into(),
        })
    }

    fn norm(&self, name: &str) -> Result<Norm> {
        Ok(Norm {
            scale: numbers(self.bytes(name, "weight")?).into(),
            bias: numbers(self.bytes(name, "bias")?).into(),
        })
    }

    fn bytes(&self, name: &str, part: &str) -> Result<&'f [u8]> {
        let tensor = self.0.tensor(&format!("{name}.{part}"));
        Ok(tensor.map_err(unusable)?.data())
    }
}

fn unusable(cause: impl Display) -> Error {
    Error::new(
        ErrorCode::NoModel,
        format!("cannot load the model: {cause}"),
        "search without --meaning, and report this: the file has the right hash",
    )
}
