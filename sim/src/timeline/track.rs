//! Every value that one reading has had since the last input. A long list moves from memory to a temporary file.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::time::Duration;

use tempfile::SpooledTempFile;

const IN_MEMORY: usize = 256 << 10;
const MOST_BYTES: u64 = 256 << 20;
/// How many values are read at a time. The program waits meanwhile.
const BATCH: usize = 1024;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sample {
    pub time: Duration,
    pub value: String,
}

pub struct Track {
    /// For each value: its time in nanoseconds, its length, and its bytes.
    file: SpooledTempFile,
    length: u64,
    latest: String,
    /// Why values have been lost.
    problem: Option<String>,
}

impl Track {
    pub fn new(time: Duration, value: &str) -> Self {
        let mut track = Self { file: SpooledTempFile::new(IN_MEMORY), length: 0, latest: String::new(), problem: None };
        track.push(time, value);
        track
    }

    /// Forgets all but the present value.
    pub fn restart(&mut self, time: Duration) {
        *self = Self::new(time, &self.latest);
    }

    pub fn push(&mut self, time: Duration, value: &str) {
        value.clone_into(&mut self.latest);
        if self.problem.is_some() {
            return;
        }
        let numbers = [time.as_nanos() as u64, value.len() as u64].map(u64::to_le_bytes);
        let record = [numbers.as_flattened(), value.as_bytes()].concat();
        if let Err(error) = self.file.seek(SeekFrom::End(0)).and_then(|_| self.file.write_all(&record)) {
            self.problem = Some(format!("{error}. Set TMPDIR to a folder with free space"));
        }
        self.length += record.len() as u64;
        if self.length > MOST_BYTES {
            self.problem = Some(format!("they take over {} MiB. Wait less between two inputs", MOST_BYTES >> 20));
        }
    }

    /// The next few values from `offset`, which moves past them. None are left if it gives none.
    pub fn read(&mut self, offset: &mut u64) -> Result<Vec<Sample>, String> {
        match &self.problem {
            Some(problem) => Err(problem.clone()),
            None if *offset == self.length => Ok(Vec::new()),
            None => self.read_batch(offset).map_err(|error| error.to_string()),
        }
    }

    fn read_batch(&mut self, offset: &mut u64) -> io::Result<Vec<Sample>> {
        self.file.seek(SeekFrom::Start(*offset))?;
        let (mut reader, mut samples) = (BufReader::new(&mut self.file), Vec::new());
        while samples.len() < BATCH && !reader.fill_buf()?.is_empty() {
            let mut numbers = [[0; 8]; 2];
            reader.read_exact(numbers.as_flattened_mut())?;
            let [nanoseconds, length] = numbers.map(u64::from_le_bytes);
            let value = io::read_to_string(reader.by_ref().take(length))?;
            samples.push(Sample { time: Duration::from_nanos(nanoseconds), value });
            *offset += size_of_val(&numbers) as u64 + length;
        }
        Ok(samples)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_too_long_for_memory_is_read_whole_while_it_grows() {
        let (mut track, mut offset, mut values) = (Track::new(Duration::ZERO, "0"), 0, Vec::new());
        for number in 1..=30_000 {
            track.push(Duration::from_millis(number), &number.to_string());
            if number % 1000 == 0 {
                values.extend(track.read(&mut offset).unwrap().into_iter().map(|sample| sample.value));
            }
        }
        assert!(track.file.is_rolled());
        assert!(values.into_iter().eq((0..=30_000).map(|number| number.to_string())));
    }
}
