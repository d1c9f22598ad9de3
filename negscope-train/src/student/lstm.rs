//! One direction of an LSTM over a batch of sentences that lie end to end, with no padding.
//!
//! On the CPU the whole recurrence is one operation with its own backward pass, which is several
//! times as fast as a graph of small ones. Other devices get the graph.

use std::sync::OnceLock;

use candle_core::{CpuStorage, CustomOp3, Device, Layout, Result, Shape, Tensor};

use crate::learn::{cpu_slice, sigmoid, tanh};

/// For each step, the row of each sentence that is still going. The longest sentence is first.
pub struct Steps(Vec<Vec<usize>>);

impl Steps {
    pub fn new(lengths: &[usize], backward: bool) -> Self {
        let mut sentences: Vec<(usize, usize)> = lengths
            .iter()
            .scan(0, |start, &length| Some((length, std::mem::replace(start, *start + length))))
            .collect();
        sentences.sort_by(|a, b| b.cmp(a));
        let rows = |step: usize| {
            let going = sentences.iter().take_while(|(length, _)| step < *length);
            going
                .map(|(length, start)| start + if backward { length - 1 - step } else { step })
                .collect()
        };
        Self((0..lengths.iter().copied().max().unwrap_or(0)).map(rows).collect())
    }

    /// Each step's rows, with the rows of the step before.
    fn pairs(&self) -> impl DoubleEndedIterator<Item = (&[usize], &[usize])> {
        (0..self.0.len()).map(|step| {
            (
                &*self.0[step],
                step.checked_sub(1).map_or(&[][..], |before| &self.0[before][..self.0[step].len()]),
            )
        })
    }
}

/// From the inputs' share of the gates, `[tokens, 4 * units]`, to the outputs, `[tokens, units]`.
pub fn run(
    from_inputs: &Tensor,
    recurrent: &Tensor,
    bias: &Tensor,
    steps: Steps,
) -> Result<Tensor> {
    if from_inputs.device().is_cpu() {
        from_inputs.apply_op3(recurrent, bias, Fused { steps, kept: OnceLock::new() })
    } else {
        run_as_graph(from_inputs, recurrent, bias, &steps)
    }
}

pub fn run_as_graph(
    from_inputs: &Tensor,
    recurrent: &Tensor,
    bias: &Tensor,
    steps: &Steps,
) -> Result<Tensor> {
    let indices =
        |rows: &[usize]| Tensor::from_iter(rows.iter().map(|&row| row as u32), bias.device());
    let from_inputs = from_inputs.broadcast_add(bias)?;
    let mut hidden =
        Tensor::zeros((steps.0[0].len(), recurrent.dim(0)?), bias.dtype(), bias.device())?;
    let (mut cells, mut outputs) = (hidden.clone(), Vec::new());
    for rows in &steps.0 {
        let feedback = hidden.narrow(0, 0, rows.len())?.matmul(recurrent)?;
        let gates = (from_inputs.index_select(&indices(rows)?, 0)? + feedback)?.chunk(4, 1)?;
        let open = |gate: usize| candle_nn::ops::sigmoid(&gates[gate].contiguous()?);
        cells = ((open(1)? * cells.narrow(0, 0, rows.len())?)? + (open(0)? * gates[2].tanh()?)?)?;
        hidden = (open(3)? * cells.tanh()?)?;
        outputs.push(hidden.clone());
    }
    let visited = steps.0.concat();
    let mut places: Vec<usize> = (0..visited.len()).collect();
    places.sort_by_key(|&place| visited[place]);
    Tensor::cat(&outputs, 0)?.index_select(&indices(&places)?, 0)
}

struct Fused {
    steps: Steps,
    kept: OnceLock<Kept>,
}

/// What the backward pass needs of the forward one, a row for each token.
struct Kept {
    gates: Table,
    cells: Table,
    earlier_cells: Table,
    earlier_outputs: Table,
}

struct Table {
    values: Vec<f32>,
    width: usize,
}

impl Table {
    fn zeros(rows: usize, width: usize) -> Self {
        Self { values: vec![0.0; rows * width], width }
    }

    fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.width..][..self.width]
    }

    fn row_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.values[row * self.width..][..self.width]
    }

    /// Some of the rows, times a matrix.
    fn product(&self, rows: &[usize], matrix: &Tensor) -> Result<Self> {
        let gathered = rows.iter().map(|&row| self.row(row)).collect::<Vec<_>>().concat();
        let product =
            Tensor::from_vec(gathered, (rows.len(), self.width), &Device::Cpu)?.matmul(matrix)?;
        Ok(Self { width: product.dim(1)?, values: product.flatten_all()?.to_vec1()? })
    }

    fn into_tensor(self) -> Result<Tensor> {
        let shape = (self.values.len() / self.width, self.width);
        Tensor::from_vec(self.values, shape, &Device::Cpu)
    }
}

fn quarters(row: &[f32]) -> [&[f32]; 4] {
    let units = row.len() / 4;
    std::array::from_fn(|gate| &row[gate * units..][..units])
}

impl CustomOp3 for Fused {
    fn name(&self) -> &'static str {
        "lstm"
    }

    fn cpu_fwd(
        &self,
        s1: &CpuStorage,
        l1: &Layout,
        s2: &CpuStorage,
        l2: &Layout,
        s3: &CpuStorage,
        l3: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        let (tokens, units) = (l1.dims()[0], l2.dims()[0]);
        let (recurrent, bias) =
            (Tensor::from_slice(cpu_slice(s2, l2)?, l2.shape(), &Device::Cpu)?, cpu_slice(s3, l3)?);
        let mut gates = Table { values: cpu_slice(s1, l1)?.to_vec(), width: 4 * units };
        let [mut outputs, mut cells, mut earlier_outputs, mut earlier_cells] =
            std::array::from_fn(|_| Table::zeros(tokens, units));
        for (rows, before) in self.steps.pairs() {
            for (&row, &earlier) in rows.iter().zip(before) {
                earlier_outputs.row_mut(row).copy_from_slice(outputs.row(earlier));
                earlier_cells.row_mut(row).copy_from_slice(cells.row(earlier));
            }
            let feedback = earlier_outputs.product(rows, &recurrent)?;
            for (sentence, &row) in rows.iter().enumerate() {
                open_gates(gates.row_mut(row), feedback.row(sentence), bias);
                advance(
                    gates.row(row),
                    earlier_cells.row(row),
                    cells.row_mut(row),
                    outputs.row_mut(row),
                );
            }
        }
        self.kept.get_or_init(|| Kept { gates, cells, earlier_cells, earlier_outputs });
        Ok((CpuStorage::F32(outputs.values), (tokens, units).into()))
    }

    fn bwd(
        &self,
        _: &Tensor,
        recurrent: &Tensor,
        _: &Tensor,
        _: &Tensor,
        gradient: &Tensor,
    ) -> Result<(Option<Tensor>, Option<Tensor>, Option<Tensor>)> {
        let Some(kept) = self.kept.get() else {
            candle_core::bail!("the LSTM's backward pass came before its forward pass")
        };
        let (tokens, units) = gradient.dims2()?;
        let transposed = recurrent.detach().t()?.contiguous()?;
        let mut by_output = Table { values: gradient.flatten_all()?.to_vec1()?, width: units };
        let mut by_gate = Table::zeros(tokens, 4 * units);
        let mut by_cell = Table::zeros(self.steps.0[0].len(), units);
        let mut by_bias = vec![0.0; 4 * units];
        for (rows, before) in self.steps.pairs().rev() {
            for (sentence, &row) in rows.iter().enumerate() {
                retreat(
                    kept,
                    row,
                    by_output.row(row),
                    by_cell.row_mut(sentence),
                    by_gate.row_mut(row),
                );
                add(&mut by_bias, by_gate.row(row));
            }
            let feedback = by_gate.product(rows, &transposed)?;
            for (sentence, &earlier) in before.iter().enumerate() {
                add(by_output.row_mut(earlier), feedback.row(sentence));
            }
        }
        let by_gate = by_gate.into_tensor()?;
        let by_recurrent =
            Tensor::from_slice(&kept.earlier_outputs.values, (tokens, units), &Device::Cpu)?
                .t()?
                .matmul(&by_gate)?;
        Ok((Some(by_gate), Some(by_recurrent), Some(Tensor::new(by_bias, &Device::Cpu)?)))
    }
}

fn add(sums: &mut [f32], values: &[f32]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
}

fn open_gates(gates: &mut [f32], feedback: &[f32], bias: &[f32]) {
    add(gates, feedback);
    add(gates, bias);
    for (index, gate) in gates.chunks_exact_mut(bias.len() / 4).enumerate() {
        gate.iter_mut().for_each(|sum| *sum = if index == 2 { tanh(*sum) } else { sigmoid(*sum) });
    }
}

fn advance(gates: &[f32], earlier_cells: &[f32], cells: &mut [f32], outputs: &mut [f32]) {
    let [input, forget, candidate, output] = quarters(gates);
    for unit in 0..input.len() {
        cells[unit] = forget[unit] * earlier_cells[unit] + input[unit] * candidate[unit];
        outputs[unit] = output[unit] * tanh(cells[unit]);
    }
}

/// One token's step of the chain rule. `by_cell` comes from the later token and goes on to the earlier.
fn retreat(kept: &Kept, row: usize, by_output: &[f32], by_cell: &mut [f32], by_gate: &mut [f32]) {
    let [input, forget, candidate, output] = quarters(kept.gates.row(row));
    let units = input.len();
    let (cells, earlier_cells) =
        (&kept.cells.row(row)[..units], &kept.earlier_cells.row(row)[..units]);
    let (by_output, by_cell) = (&by_output[..units], &mut by_cell[..units]);
    let mut gates = by_gate.chunks_exact_mut(units);
    let [by_input, by_forget, by_candidate, by_output_gate] =
        std::array::from_fn(|_| &mut gates.next().unwrap_or_default()[..units]);
    for unit in 0..units {
        let squashed = tanh(cells[unit]);
        let by_this_cell =
            by_cell[unit] + by_output[unit] * output[unit] * (1.0 - squashed * squashed);
        by_input[unit] = by_this_cell * candidate[unit] * input[unit] * (1.0 - input[unit]);
        by_forget[unit] = by_this_cell * earlier_cells[unit] * forget[unit] * (1.0 - forget[unit]);
        by_candidate[unit] = by_this_cell * input[unit] * (1.0 - candidate[unit] * candidate[unit]);
        by_output_gate[unit] = by_output[unit] * squashed * output[unit] * (1.0 - output[unit]);
        by_cell[unit] = by_this_cell * forget[unit];
    }
}
