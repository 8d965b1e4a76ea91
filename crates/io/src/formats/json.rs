//! JSON Lines, and JSON that is one list: each object or list is a row.

use std::io::{BufRead, Read};

use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess, SeqAccess};

use crate::error::{Error, Result, bail, error, quote};
use crate::groups::GroupsBuilder;
use crate::matrix::shaped;
use crate::table::{Content, Plan};
use crate::text::cell::{Cell, date_or_text, number, unclear_mark};
use crate::text::records::{MAX_LINE, comment};
use crate::{Dataset, Decimal, ReadOptions, Reason, columns, incomplete, memory};

/// A JSON value whose objects keep their keys in order, as those are the columns.
enum Json {
    Null,
    Flag(bool),
    Whole(i128),
    Number(f64),
    Text(String),
    List(Vec<Json>),
    Object(Vec<(String, Json)>),
}

/// All that the rows hold under one key.
#[derive(Default)]
struct Column {
    /// `width` for each row so far, with NaN for whatever is not a number.
    values: Vec<f64>,
    width: usize,
    numbers: usize,
    has_fractions: bool,
    is_vector: bool,
    is_nested: bool,
    /// How many rows hold something else, and the line, text and kind of the first.
    others: usize,
    first_other: Option<(usize, String, Reason)>,
    labels: Vec<String>,
}

struct Table<'o> {
    columns: IndexMap<String, Column>,
    /// The line of each row.
    lines: Vec<usize>,
    group_by: Option<&'o str>,
    /// The mark of numbers that are in quotes, if the user named it.
    decimal: Option<Decimal>,
}

pub(super) fn read(reader: &mut dyn BufRead, options: &ReadOptions) -> Result<Dataset> {
    let mut table = Table {
        columns: IndexMap::new(),
        lines: Vec::new(),
        group_by: options.group_by.as_deref(),
        decimal: options.decimal,
    };
    let (mut text, mut notes) = (Vec::new(), Vec::new());
    for line in 1.. {
        text.clear();
        if (&mut *reader)
            .take(MAX_LINE as u64)
            .read_until(b'\n', &mut text)?
            == 0
        {
            break;
        }
        let record = text.trim_ascii();
        if line <= options.skip_lines || record.is_empty() || comment(record).is_some() {
            continue;
        }
        let is_first = table.lines.is_empty();
        if is_first && !matches!(record[0], b'{' | b'[') {
            notes.push(format!(
                "Passed over line {line} ({}) above the numbers.",
                quote(record)
            ));
            continue;
        }
        match parse(record.strip_suffix(b",").unwrap_or(record)) {
            Ok(value) => table.add(value, line)?,
            // One value that is spread over the lines.
            Err(error) if is_first && error.is_eof() => {
                table.add_spread(std::mem::take(&mut text), reader, line)?
            }
            Err(error) => return Err(malformed(&error, line)),
        }
    }
    Ok(Dataset {
        notes,
        ..table.into_dataset(options)?
    })
}

/// Python writes `NaN` and `Infinity`, which JSON does not have.
fn parse(text: &[u8]) -> serde_json::Result<Json> {
    if ["NaN", "Infinity"]
        .iter()
        .all(|word| memchr::memmem::find(text, word.as_bytes()).is_none())
    {
        return serde_json::from_slice(text);
    }
    let words = ["NaN", "-Infinity", "Infinity"].iter();
    serde_json::from_str(
        &words.fold(String::from_utf8_lossy(text).into_owned(), |text, word| {
            text.replace(word, "null")
        }),
    )
}

/// The text that was parsed starts at `line`.
fn malformed(error: &serde_json::Error, line: usize) -> Error {
    let (message, line) = (error.to_string(), line + error.line().saturating_sub(1));
    let cause = message.split(" at line ").next().unwrap_or_default();
    error!(
        Malformed,
        "line {line}, character {}: the JSON is truncated or damaged ({cause})",
        error.column()
    )
}

impl Table<'_> {
    fn add_spread(&mut self, mut text: Vec<u8>, rest: &mut dyn BufRead, line: usize) -> Result<()> {
        // Parsed values take several times the room of their text.
        memory::read_to_end(rest, &mut text, 8)?;
        self.add(parse(&text).map_err(|error| malformed(&error, line))?, line)
    }

    /// Adds a row, or a list of rows.
    fn add(&mut self, value: Json, line: usize) -> Result<()> {
        let fields = match value {
            Json::List(rows) if matches!(rows.first(), Some(Json::List(_) | Json::Object(_))) => {
                return rows.into_iter().try_for_each(|row| self.add(row, line));
            }
            Json::List(items) => columns::positions(items.len())
                .into_iter()
                .zip(items)
                .collect(),
            Json::Object(fields) => fields,
            _ => bail!(
                Malformed,
                "line {line} holds a lone value where other rows are objects or lists"
            ),
        };
        self.lines.push(line);
        fields
            .into_iter()
            .try_for_each(|(key, value)| self.add_cell(key, value, false))
    }

    fn add_cell(&mut self, key: String, value: Json, is_nested: bool) -> Result<()> {
        if let Json::Object(fields) = value {
            return fields.into_iter().try_for_each(|(inner, value)| {
                self.add_cell(format!("{key}.{inner}"), value, true)
            });
        }
        let (row, line) = (self.lines.len() - 1, self.lines[self.lines.len() - 1]);
        if let (Json::Text(text), None) = (&value, self.decimal)
            && text.contains(',')
            && [Decimal::Point, Decimal::Comma]
                .iter()
                .all(|&mark| number(text.trim().as_bytes(), mark).is_some())
        {
            return Err(unclear_mark(line, text.as_bytes()));
        }
        let position = self
            .columns
            .get_index_of(&key)
            .unwrap_or(self.columns.len());
        let is_group = self.group_by.is_some_and(|name| {
            name.trim().eq_ignore_ascii_case(&key) || name.trim().parse() == Ok(position)
        });
        memory::check_fits::<f64>(self.lines.len().saturating_mul(position))?;
        let column = self.columns.entry(key).or_default();
        column.is_nested = is_nested;
        if is_group {
            column.labels.resize(row, String::new());
            column.labels.push(value.label());
        }
        let mut numbers = Vec::new();
        let kind = match &value {
            Json::Flag(flag) => {
                numbers.push(f64::from(*flag));
                Some(Reason::Label)
            }
            value => value.flatten(self.decimal, &mut numbers).err(),
        };
        let is_vector = matches!(value, Json::List(_));
        if kind.is_none() && (numbers.is_empty() || (!is_vector && numbers[0].is_nan())) {
            return Ok(());
        }
        if column.width == 0 && kind.is_none_or(|kind| kind == Reason::Label) {
            (column.width, column.is_vector) = (numbers.len(), is_vector);
        }
        let kind = kind.or((numbers.len() != column.width).then_some(Reason::Nested));
        if kind.is_none_or(|kind| kind == Reason::Label && column.width == 1) {
            let missing = ((row + 1) * column.width).saturating_sub(column.values.len());
            memory::reserve(&mut column.values, missing)?;
            column.values.resize(row * column.width, f64::NAN);
            column.values.extend(&numbers);
        }
        match kind {
            None => column.numbers += 1,
            Some(kind) => {
                column.others += 1;
                let text = || {
                    if is_vector {
                        format!("a list of {} numbers", numbers.len())
                    } else {
                        quote(value.label().as_bytes())
                    }
                };
                column
                    .first_other
                    .get_or_insert_with(|| (line, text(), kind));
            }
        }
        column.has_fractions |=
            kind.is_none() && numbers.iter().any(|number| number.fract().abs() > 0.0);
        Ok(())
    }

    fn into_dataset(self, options: &ReadOptions) -> Result<Dataset> {
        let rows = self.lines.len();
        if rows == 0 {
            return Err(Error::no_rows());
        }
        let (names, all): (Vec<String>, Vec<Column>) = self.columns.into_iter().unzip();
        if rows == 1
            && all
                .iter()
                .any(|column| column.is_nested || column.is_vector)
        {
            bail!(
                Unsupported,
                "this JSON is one object, and not a row for each point; save it with to_json(orient=\"records\", lines=True)"
            );
        }
        let has_measurements = all
            .iter()
            .any(|column| column.has_fractions && !column.is_nested);
        let contents: Vec<Content> = all
            .iter()
            .map(|column| column.content(has_measurements))
            .collect();
        let plan = Plan::new(&names, &contents, options)?;
        let width = plan
            .data
            .iter()
            .map(|&column| all[column].width.max(1))
            .sum();
        let mut values = memory::zeros(memory::value_count(rows, width)?)?;
        values.fill(f64::NAN);
        let (mut offset, mut flaws) = (0, Vec::new());
        for (name, column) in plan
            .data
            .iter()
            .map(|&column| (&names[column], &all[column]))
        {
            let len = column.width.max(1);
            for (to, from) in values.chunks_mut(width).zip(column.values.chunks(len)) {
                to[offset..offset + len].copy_from_slice(from);
            }
            let is_gap = |row: &usize| {
                values[row * width + offset..][..len]
                    .iter()
                    .any(|value| value.is_nan())
            };
            let other = column
                .first_other
                .as_ref()
                .filter(|(.., kind)| *kind != Reason::Label);
            let expected = if column.is_vector {
                format!("a list of {len} numbers")
            } else {
                "a finite number".to_owned()
            };
            flaws.extend(other.map(|(line, text, _)| {
                (
                    *line,
                    0,
                    format!("key {name:?} holds {text}, which is not {expected}"),
                )
            }));
            let gap = (0..rows).find(is_gap).filter(|_| !options.keep_gaps);
            flaws.extend(gap.map(|row| {
                (
                    self.lines[row],
                    1,
                    format!("key {name:?} is missing, or is not a finite number"),
                )
            }));
            offset += len;
        }
        let mut groups = GroupsBuilder::default();
        if let Some(labels) = plan.group.map(|column| &all[column].labels) {
            groups.extend((0..rows).map(|row| labels.get(row).map_or("", String::as_str)));
        }
        let dataset = Dataset {
            names: columns::spread_names(
                plan.data
                    .iter()
                    .map(|&column| (names[column].as_str(), all[column].width.max(1))),
            ),
            ..plan.dataset(shaped(values, rows, width).into(), &names, groups)
        };
        match flaws.into_iter().min().filter(|_| !options.drop_incomplete) {
            Some((line, _, flaw)) => Err(incomplete::refusal(
                &format!("line {line}, {flaw}"),
                &dataset.matrix,
            )),
            None => Ok(dataset),
        }
    }
}

impl Column {
    fn content(&self, has_measurements: bool) -> Content {
        match &self.first_other {
            Some((.., kind)) if self.others > self.numbers => Content::Other(*kind),
            _ if self.numbers == 0 => Content::Other(Reason::Empty),
            _ if self.is_nested && has_measurements => Content::Other(Reason::Nested),
            _ if self.is_vector => Content::Vector,
            _ => Content::Number,
        }
    }
}

impl Json {
    /// Appends the numbers in this value, or says what else it holds.
    fn flatten(&self, decimal: Option<Decimal>, numbers: &mut Vec<f64>) -> Result<(), Reason> {
        match self {
            Self::Null => numbers.push(f64::NAN),
            Self::Whole(number) => numbers.push(*number as f64),
            Self::Number(number) => numbers.push(*number),
            Self::Flag(flag) => numbers.push(f64::from(*flag)),
            Self::Text(text) => {
                match Cell::read(text.trim().as_bytes(), decimal.unwrap_or(Decimal::Point)) {
                    Cell::Number(value) => numbers.push(value),
                    Cell::Missing => numbers.push(f64::NAN),
                    // It is a number with the other mark alone.
                    Cell::Misspelt => numbers.extend(
                        [Decimal::Point, Decimal::Comma]
                            .iter()
                            .find_map(|&mark| number(text.trim().as_bytes(), mark)),
                    ),
                    Cell::Text => return Err(date_or_text(text.as_bytes())),
                }
            }
            Self::List(items) => items
                .iter()
                .try_for_each(|item| item.flatten(decimal, numbers))?,
            Self::Object(_) => return Err(Reason::Nested),
        }
        Ok(())
    }

    fn label(&self) -> String {
        match self {
            Self::Flag(flag) => flag.to_string(),
            Self::Whole(number) => number.to_string(),
            Self::Number(number) => number.to_string(),
            Self::Text(text) => text.clone(),
            Self::Null | Self::List(_) | Self::Object(_) => String::new(),
        }
    }
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Visitor)
    }
}

struct Visitor;

macro_rules! visit {
    ($($method:ident($type:ty) => $variant:ident),+) => {
        $(fn $method<E>(self, value: $type) -> Result<Json, E> {
            Ok(Json::$variant(value.into()))
        })+
    };
}

impl<'de> de::Visitor<'de> for Visitor {
    type Value = Json;

    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("any JSON value")
    }

    visit!(visit_bool(bool) => Flag, visit_i64(i64) => Whole, visit_u64(u64) => Whole, visit_f64(f64) => Number, visit_str(&str) => Text);

    fn visit_unit<E>(self) -> Result<Json, E> {
        Ok(Json::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Json, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(Json::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Json, A::Error> {
        std::iter::from_fn(|| fields.next_entry().transpose())
            .collect::<Result<_, _>>()
            .map(Json::Object)
    }
}
