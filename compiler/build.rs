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
    ];
    fs::write(Path::new(&env::var("OUT_DIR")?).join("builtins.rs"), tables.concat())?;
    Ok(())
}

/// A static array of `data/NAME.tsv`'s rows, sorted by name for binary search.
fn table(
    name: &str,
    row_type: &str,
    fields: fn(&[&str]) -> Option<String>,
) -> Result<String, Box<dyn Error>> {
    let path = format!("data/{name}.tsv");
    println!("cargo::rerun-if-changed={path}");
    let text = fs::read_to_string(&path)?;
    let mut rows: Vec<Vec<&str>> =
        text.lines().skip(1).map(|line| line.split('\t').collect()).collect();
    rows.sort();
    if let Some(pair) = rows.windows(2).find(|pair| pair[0][0] == pair[1][0]) {
        return Err(format!("{path}: `{}` is listed twice", pair[0][0]).into());
    }
    let mut code = format!("static {}: &[{row_type}] = &[\n", name.to_uppercase());
    for row in &rows {
        let fields = fields(&row[1..]).ok_or_else(|| format!("{path}: bad row {row:?}"))?;
        code += &format!("    {row_type} {{ name: {:?}, {fields} }},\n", row[0]);
    }
    Ok(code + "];\n")
}

fn function(row: &[&str]) -> Option<String> {
    let [result, parameters, lso, mono, pure, _flags, _categories] = row else { return None };
    let result = match *result {
        "void" => "None".to_owned(),
        name => format!("Some({})", lsl_type(name)?),
    };
    Some(format!(
        "result: {result}, parameters: {}, lso_delay: {:?}, mono_delay: {:?}, pure: {}",
        lsl_types(parameters)?,
        lso.parse::<f32>().ok()?,
        mono.parse::<f32>().ok()?,
        *pure == "1",
    ))
}

fn event(row: &[&str]) -> Option<String> {
    Some(format!("parameters: {}", lsl_types(row.first()?)?))
}

fn constant(row: &[&str]) -> Option<String> {
    let [_type, literal] = row else { return None };
    Some(format!("literal: {literal:?}"))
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
