//! The options that messages name, in the words of the program that shows them.

/// The fields of [`ReadOptions`](crate::ReadOptions) that a message may name, and the way to stream.
const NAMED: &str = "array columns decimal delimiter drop_incomplete group_by header keep_gaps labels \
                     points_in resize skip_lines Shards";

/// An error's or a note's text, with each option in it as `spell` writes its name and any value.
///
/// Messages name a field of [`ReadOptions`](crate::ReadOptions) in backticks, alone or with the
/// value to give it, and name streaming as `Shards`.
///
/// ```
/// let as_flag = |name: &str, value: Option<&str>| format!("--{name} {}", value.unwrap_or("..."));
/// let text = conedim_io::spell_options("in a`b, pick `array = X`, `columns` or `rm`", as_flag);
/// assert_eq!(text, "in a`b, pick --array X, --columns ... or `rm`");
/// ```
pub fn spell_options(mut text: &str, spell: impl Fn(&str, Option<&str>) -> String) -> String {
    let mut spelt = String::new();
    while let Some((before, rest)) = text.split_once('`') {
        let (inside, after) = rest.split_once('`').unwrap_or_default();
        let (name, value) = inside.split_once(" = ").unzip();
        let name = name.unwrap_or(inside);
        let (written, next) = match NAMED.split(' ').any(|known| known == name) {
            true => (spell(name, value), after),
            false => ("`".to_owned(), rest),
        };
        spelt.extend([before, &written]);
        text = next;
    }
    spelt + text
}
