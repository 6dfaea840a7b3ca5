//! The inputs and changes that a script can look back on. A long list moves from memory to a temporary file.

use std::collections::{BTreeMap, VecDeque};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::time::Duration;

use tempfile::SpooledTempFile;

use super::event::{Event, Happening, INPUT};

/// How many events of each device outlast an input. One that changes often must not push out the others'.
pub const RECENT: usize = 40;
const IN_MEMORY: usize = 512 << 10;
const MOST_BYTES: u64 = 256 << 20;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sample {
    pub time: Duration,
    pub value: String,
}

#[derive(Clone)]
struct Record {
    /// Its place among all events.
    number: u64,
    device: String,
    sample: Sample,
}

pub struct Store {
    file: SpooledTempFile,
    length: u64,
    count: u64,
    latest: BTreeMap<String, Sample>,
    /// The readings as they were at the last input, and the file's length then.
    at_input: BTreeMap<String, Sample>,
    input_position: u64,
    /// Why changes since the last input have been lost.
    problem: Option<String>,
}

impl Default for Store {
    fn default() -> Self {
        let (length, count, latest, at_input, input_position, problem) = Default::default();
        Self { file: SpooledTempFile::new(IN_MEMORY), length, count, latest, at_input, input_position, problem }
    }
}

impl Store {
    pub fn note(&mut self, time: Duration, happening: Happening) {
        match happening {
            Happening::FirstValue { reading, value } => {
                let sample = Sample { time, value: value.into() };
                self.at_input.insert(reading.into(), sample.clone());
                self.latest.insert(reading.into(), sample);
            }
            Happening::Change { reading, value } => {
                if let Some(latest) = self.latest.get_mut(reading) {
                    value.clone_into(&mut latest.value);
                }
                self.add(time, reading, value);
            }
            Happening::Input(action) => self.add(time, INPUT, &action.to_string()),
            _ => {}
        }
    }

    fn add(&mut self, time: Duration, device: &str, value: &str) {
        let problem = match self.append(self.count, time, device, value) {
            Err(error) => Some(format!("{error}. Set TMPDIR to a folder with free space")),
            Ok(()) if self.length > MOST_BYTES => {
                Some(format!("they take over {} MiB. Wait less between two inputs", MOST_BYTES >> 20))
            }
            Ok(()) => None,
        };
        self.count += 1;
        if problem.is_some() {
            self.problem = problem;
            self.keep_only_recent();
        }
    }

    /// A record is its number, its time in nanoseconds, the lengths of its device and its value, and then these two.
    fn append(&mut self, number: u64, time: Duration, device: &str, value: &str) -> io::Result<()> {
        let numbers = [number, time.as_nanos() as u64].map(u64::to_le_bytes);
        let lengths = [device, value].map(|text| (text.len() as u32).to_le_bytes());
        let record = [numbers.as_flattened(), lengths.as_flattened(), device.as_bytes(), value.as_bytes()].concat();
        self.file.seek(SeekFrom::Start(self.length))?;
        self.file.write_all(&record)?;
        self.length += record.len() as u64;
        Ok(())
    }

    /// Visits the records from this position on.
    fn read(&mut self, position: u64, mut visit: impl FnMut(&Record)) -> io::Result<()> {
        if position >= self.length {
            return Ok(());
        }
        self.file.seek(SeekFrom::Start(position))?;
        let mut reader = BufReader::new((&mut self.file).take(self.length - position));
        let mut text = Vec::new();
        while !reader.fill_buf()?.is_empty() {
            let (mut numbers, mut lengths) = ([[0; 8]; 2], [[0; 4]; 2]);
            reader.read_exact(numbers.as_flattened_mut())?;
            reader.read_exact(lengths.as_flattened_mut())?;
            let [number, nanoseconds] = numbers.map(u64::from_le_bytes);
            let [device_length, value_length] = lengths.map(|length| u32::from_le_bytes(length) as usize);
            text.resize(device_length + value_length, 0);
            reader.read_exact(&mut text)?;
            let [device, value] = <[_; 2]>::from(text.split_at(device_length)).map(String::from_utf8_lossy);
            let sample = Sample { time: Duration::from_nanos(nanoseconds), value: value.into() };
            visit(&Record { number, device: device.into(), sample });
        }
        Ok(())
    }

    /// The last `most` records of each device, oldest first. What cannot be read back is left out.
    fn latest_records(&mut self, most: impl Fn(&str) -> usize) -> Vec<Record> {
        let mut by_device = BTreeMap::<String, VecDeque<Record>>::new();
        let _ = self.read(0, |record| {
            let records = by_device.entry(record.device.clone()).or_default();
            records.push_back(record.clone());
            if records.len() > most(&record.device) {
                records.pop_front();
            }
        });
        let mut records: Vec<_> = by_device.into_values().flatten().collect();
        records.sort_by_key(|record| record.number);
        records
    }

    fn keep_only_recent(&mut self) {
        let records = self.latest_records(|_| RECENT);
        (self.file, self.length) = (SpooledTempFile::new(IN_MEMORY), 0);
        for Record { number, device, sample } in records {
            let _ = self.append(number, sample.time, &device, &sample.value);
        }
    }

    pub fn begin_input(&mut self, time: Duration) {
        if self.length > IN_MEMORY as u64 / 2 {
            self.keep_only_recent();
        }
        self.at_input.clone_from(&self.latest);
        self.at_input.values_mut().for_each(|sample| sample.time = time);
        (self.input_position, self.problem) = (self.length, None);
    }

    /// `offset` counts the value at the input as 1, and then the bytes of the file.
    pub fn values(&mut self, reading: &str, offset: &mut u64, mut visit: impl FnMut(Sample)) -> Result<(), String> {
        if let Some(problem) = &self.problem {
            return Err(problem.clone());
        }
        if *offset == 0 {
            self.at_input.get(reading).cloned().into_iter().for_each(&mut visit);
        }
        let position = self.input_position + offset.saturating_sub(1);
        *offset = 1 + self.length - self.input_position;
        let visit_own = |record: &Record| {
            if record.device == reading {
                visit(record.sample.clone());
            }
        };
        self.read(position, visit_own).map_err(|error| error.to_string())
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn recent(&mut self, skipped: u64, most: impl Fn(&str) -> usize) -> Vec<Event> {
        let records = self.latest_records(most).into_iter().filter(|record| record.number >= skipped);
        let event =
            |Record { device, sample, .. }| Event { ms: sample.time.as_millis() as u64, device, value: sample.value };
        records.map(event).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_too_long_for_memory_is_read_whole_and_its_end_outlasts_an_input() {
        let (mut store, mut offset, mut values) = (Store::default(), 0, Vec::new());
        store.note(Duration::ZERO, Happening::FirstValue { reading: "fnd", value: "0" });
        store.note(Duration::ZERO, Happening::Change { reading: "led", value: "80" });
        for number in 1..=30_000 {
            store.note(Duration::from_millis(number), Happening::Change { reading: "fnd", value: &number.to_string() });
            if number % 1000 == 0 {
                store.values("fnd", &mut offset, |sample| values.push(sample.value)).unwrap();
            }
        }
        assert!(store.file.is_rolled());
        assert!(values.drain(..).eq((0..=30_000).map(|number| number.to_string())));

        store.begin_input(Duration::from_secs(31));
        store.values("fnd", &mut 0, |sample| values.push(sample.value)).unwrap();
        assert_eq!((values, store.file.is_rolled()), (vec!["30000".to_owned()], false));
        let mut recent =
            |skipped| store.recent(skipped, |_| 2).into_iter().map(|event| event.value).collect::<Vec<_>>();
        assert_eq!(recent(0), ["80", "29999", "30000"]);
        assert_eq!(recent(30_000), ["30000"]);
    }
}
