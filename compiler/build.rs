//! Generates the parser from the grammar, and the tables of built-in names from `data/`.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    lalrpop::Configuration::new().emit_rerun_directives(true).set_in_dir("src").process()?;

    let tables = [
        table("functions", "FunctionInfo", function)?,
        table("events", "EventInfo", event)?,
        table("constants", "ConstantInfo", constant)?,
        event_handles()?,
        integer_constants()?,
    ];
    fs::write(Path::new(&env::var("OUT_DIR")?).join("builtins.rs"), tables.concat())?;
    Ok(())
}

/// The rows of `data/NAME.tsv`, sorted by name for binary search.
fn rows(name: &str) -> Result<Vec<Vec<&'static str>>, Box<dyn Error>> {
    let path = format!("data/{name}.tsv");
    println!("cargo::rerun-if-changed={path}");
    let text = fs::read_to_string(&path)?.leak();
    let mut rows: Vec<Vec<&str>> =
        text.lines().skip(1).map(|line| line.split('\t').collect()).collect();
    rows.sort();
    match rows.windows(2).find(|pair| pair[0][0] == pair[1][0]) {
        Some(pair) => Err(format!("{path}: `{}` is listed twice", pair[0][0]).into()),
        None => Ok(rows),
    }
}

/// A Rust constant for each event, such as `Event::TOUCH_START`.
fn event_handles() -> Result<String, Box<dyn Error>> {
    let handles = rows("events")?.into_iter().enumerate().map(|(index, row)| {
        format!("    pub const {}: Self = Self({index});\n", row[0].to_uppercase())
    });
    Ok(format!("impl Event {{\n{}}}\n", handles.collect::<String>()))
}

fn integer_constants() -> Result<String, Box<dyn Error>> {
    let integers = rows("constants")?.into_iter().filter(|row| row[1] == "integer");
    let items: String =
        integers.map(|row| format!("    pub const {}: i32 = {};\n", row[0], row[2])).collect();
    Ok(format!(
        "/// LSL's integer constants, under their own names.\npub mod constants {{\n{items}}}\n"
    ))
}

/// A static array of a table's rows.
fn table(
    name: &str,
    row_type: &str,
    fields: fn(&[&str]) -> Option<String>,
) -> Result<String, Box<dyn Error>> {
    let mut code = format!("static {}: &[{row_type}] = &[\n", name.to_uppercase());
    for row in &rows(name)? {
        let fields = fields(&row[1..]).ok_or_else(|| format!("{name}.tsv: bad row {row:?}"))?;
        code += &format!("    {row_type} {{ name: {:?}, {fields} }},\n", row[0]);
    }
    Ok(code + "];\n")
}

fn function(row: &[&str]) -> Option<String> {
    let [result, parameters, lso, mono, pure, flags, _categories] = row else { return None };
    let result = match *result {
        "void" => "None".to_owned(),
        name => format!("Some({})", lsl_type(name)?),
    };
    Some(format!(
        "result: {result}, parameters: {}, lso_delay: {:?}, mono_delay: {:?}, pure: {}, \
         is_extension: {}, is_deprecated: {}, is_reserved: {}",
        lsl_types(parameters)?,
        lso.parse::<f32>().ok()?,
        mono.parse::<f32>().ok()?,
        *pure == "1",
        *flags == "extension",
        flags.split(',').any(|flag| flag == "deprecated"),
        flags.split(',').all(|flag| flag != "unreserved"),
    ))
}

fn event(row: &[&str]) -> Option<String> {
    Some(format!("parameters: {}", lsl_types(row.first()?)?))
}

fn constant(row: &[&str]) -> Option<String> {
    let (literal, is_reserved) = match row {
        [_type, literal] => (literal, true),
        [_type, literal, "unreserved"] => (literal, false),
        _ => return None,
    };
    Some(format!("literal: {literal:?}, is_reserved: {is_reserved}"))
}

fn lsl_types(list: &str) -> Option<String> {
    let names = list.split(',').filter(|name| *name != "-");
    Some(format!("&[{}]", names.map(lsl_type).collect::<Option<Vec<_>>>()?.join(", ")))
}

fn lsl_type(name: &str) -> Option<String> {
    let known = ["Integer", "Float", "String", "Key", "Vector", "Rotation", "List"];
    let variant = known.iter().find(|variant| variant.eq_ignore_ascii_case(name))?;
    Some(format!("Type::{variant}"))
}
