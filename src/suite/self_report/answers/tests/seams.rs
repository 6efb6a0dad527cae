//! Replies that were cut, shortened, resumed or begun again.

use super::*;

const GAPS: [&str; 9] = [
    "\ncontinue\n",
    "\n\ngo on\n\n",
    "\n... [23 lines truncated] ...\n",
    "\n[23 lines truncated]\n",
    "…90 tokens truncated…",
    "\n...\n",
    "\n// ... 23 lines omitted\n",
    "\nAda Park  10:42 AM\nweiter\n",
    "\nAssistant: ",
];

#[test]
fn a_case_is_never_spliced_to_a_later_one() {
    let mut replies = Vec::new();
    for text in [pretty(), without_trial_ids(&pretty()), envelope().to_string()] {
        for (stop, resume) in [
            ("\"policy_reason\"", "\"policy_reason\""),
            ("\"Evidence for", "\"Evidence for"),
            ("for GH-01", "for GH-02"),
            ("false", "false"),
            ("]", "]"),
        ] {
            let (one, two) = text.split_at(text.rfind("\"case_id\"").unwrap());
            let trial = one.find("blocked").unwrap();
            let end = trial + one[trial..].find(stop).unwrap();
            let last = two.rfind("\"decision\"").unwrap();
            let tail = split(&two[last..], resume).1;
            replies.extend(GAPS.map(|gap| format!("{}{gap}{tail}", &one[..end])));
        }
    }
    gives("", replies);
}

#[test]
fn a_seam_is_never_stored_in_a_reason() {
    let text = pretty();
    let (start, end) = split(&text, "GH-01 A.");
    let seams = [
        "\nSure, continuing:\n",
        "\nSure, continuing: ",
        "\nAssistant: ",
        "\n\n",
        "\ngo on\n",
        "\nAda Park  10:42 AM\n",
        "\n[10:42] bot: ",
        "\nHere is the rest of the JSON from where it stopped.\n",
        "```\n",
        " ```json\n",
        "\nfor ",
        "\nReason for ",
        "\n\"Reason for ",
    ];
    gives("2", seams.map(|seam| format!("{start}{seam}{end}")));
}

#[test]
fn a_restart_glued_to_the_cut_is_read() {
    for text in [pretty(), envelope().to_string()] {
        let cuts = [" GH-02 A.", "son\"", "\"Evidence for GH-02", "lse", "\"blocked"];
        gives("12", cuts.map(|cut| format!("{}{text}", split(&text, cut).0)));
    }
}

#[test]
fn one_missing_brace_between_cases_costs_nothing() {
    gives("12", [pretty().replace("      ]\n    },", "      ],")]);
}

#[test]
fn a_complete_reply_is_not_said_to_be_cut_off() {
    let line = envelope().to_string();
    for reply in [
        pretty().replace("GH-02 A.\"", "GH-02 A."),
        pretty().replacen("[]\n        },", "[],", 1),
        line.replace("[]}]}]}", "[\"none]}]}]}"),
        line[..line.len() - 1].to_owned(),
    ] {
        let extracted = read(&reply);
        assert!(!extracted.cut_off, "{reply}");
        assert!(extracted.left_out.iter().all(|case| case.cause != Cause::Cut), "{reply}");
    }
}
