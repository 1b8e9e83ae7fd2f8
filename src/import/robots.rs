//! `robots.txt`, as RFC 9309 defines it.

/// The rules that name us count if there are any, and else those for all. Of those that fit, the longest wins.
pub(super) fn allows(text: &str, path: &str) -> bool {
    let (mut ours, mut everyones) = (None::<Vec<_>>, Vec::new());
    let (mut agents, mut has_rules) = (Vec::new(), false);
    for (key, value) in text.lines().filter_map(|line| line.split('#').next()?.split_once(':')) {
        let (key, value) = (key.trim_start_matches('\u{feff}').trim().to_lowercase(), value.trim());
        if key == "user-agent" {
            if std::mem::take(&mut has_rules) {
                agents.clear();
            }
            agents.push(value.to_lowercase());
        } else if key == "allow" || key == "disallow" {
            has_rules = true;
            let rule = (!value.is_empty() && fits(value, path)).then_some((value.len(), key == "allow"));
            if agents.iter().any(|agent| agent == "sourcedive") {
                ours.get_or_insert_default().extend(rule);
            } else if agents.iter().any(|agent| agent == "*") {
                everyones.extend(rule);
            }
        }
    }
    ours.unwrap_or(everyones).into_iter().max().is_none_or(|(_, is_allowed)| is_allowed)
}

fn fits(pattern: &str, path: &str) -> bool {
    let (mut parts, path) = (pattern.split('*'), format!("{path}$"));
    let rest = parts.next().and_then(|first| path.strip_prefix(first));
    rest.and_then(|rest| parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1))).is_some()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_longest_rule_of_the_nearest_group_decides() {
        for (rules, is_allowed) in [
            ("User-agent: *\nDisallow: /", false),
            ("User-agent: *\r\nDisallow: /*?action= # no", false),
            ("User-agent: *\nDisallow:", true),
            ("User-agent: *\nDisallow: /w/api.php$", true),
            ("User-agent: *\nDisallow: /w/\nAllow: /w/api.php?", true),
            ("User-agent: other\nDisallow: /\nUser-agent: *\nDisallow: /wiki/", true),
            ("User-agent: *\nDisallow: /\n\nUser-agent: Sourcedive\nDisallow:", true),
            ("User-agent: sourcedive\nUser-agent: other\nDisallow: /w", false),
        ] {
            assert_eq!(super::allows(rules, "/w/api.php?action=query"), is_allowed, "{rules}");
        }
    }
}
