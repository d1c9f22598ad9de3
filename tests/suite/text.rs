//! Sentences and tokens.

use crate::support::{EN, words};

/// Each sentence, with a bar between its tokens.
fn sentences(text: &str) -> Vec<String> {
    negscope_corpus::sentences(text, EN.text_rules())
        .iter()
        .map(|tokens| words(text, tokens))
        .collect()
}

#[track_caller]
fn check(cases: &[(&str, &[&str])]) {
    for (text, expected) in cases {
        assert_eq!(sentences(text), *expected, "{text:?}");
    }
}

#[test]
fn contractions_split() {
    check(&[
        ("I don't, he won’t and we CAN'T", &["I|do|n't|,|he|wo|n’t|and|we|CA|N'T"]),
        ("She cannot; he doesnt", &["She|can|not|;|he|does|nt"]),
        ("You shouldn't've, it's five o'clock", &["You|should|n't|'ve|,|it|'s|five|o'clock"]),
        ("'Not the dogs' bowls'", &["'|Not|the|dogs|'|bowls|'"]),
    ]);
}

#[test]
fn abbreviations_and_numbers_end_no_sentence() {
    check(&[
        (
            "Dr. Li gave 2.5 mg b.i.d. at 10:30, e.g. Monday.",
            &["Dr.|Li|gave|2.5|mg|b.i.d.|at|10:30|,|e.g.|Monday|."],
        ),
        ("BP 120/80 w/o pain, h/o falls", &["BP|120/80|w/o|pain|,|h/o|falls"]),
        ("No growth of E. coli by J. Smith", &["No|growth|of|E|.|coli|by|J|.|Smith"]),
        ("Room No. 5 is free", &["Room|No.|5|is|free"]),
        ("See www.example.org/no.html or a@b.com.", &["See|www.example.org/no.html|or|a@b.com|."]),
        ("Swollen, ?fracture", &["Swollen|,|?|fracture"]),
    ]);
}

#[test]
fn stops_end_sentences() {
    check(&[
        (
            "\"Go!\" He went. (Fast.) why? so",
            &["\"|Go|!|\"", "He|went|.", "(|Fast|.|)", "why|?", "so"],
        ),
        ("No fever.Cough persists", &["No|fever|.", "Cough|persists"]),
        ("Nuts, eggs, etc. No rash", &["Nuts|,|eggs|,|etc.", "No|rash"]),
        ("No hepatitis B. Asthma since 2019", &["No|hepatitis|B|.", "Asthma|since|2019"]),
        ("Smoker: no. 2 children", &["Smoker|:|no|.", "2|children"]),
        ("2.No rash", &["2|.", "No|rash"]),
    ]);
}

#[test]
fn wrapped_lines_go_on() {
    check(&[
        ("There is no evidence of\npneumothorax.", &["There|is|no|evidence|of|pneumothorax|."]),
        ("He did not\r\ndrive.", &["He|did|not|drive|."]),
        ("NO SIGN OF\nINFECTION", &["NO|SIGN|OF|INFECTION"]),
        ("Denies fever,\nChills", &["Denies|fever|,|Chills"]),
        (
            "They had not once in all those long years thought to visit\nLondon.",
            &["They|had|not|once|in|all|those|long|years|thought|to|visit|London|."],
        ),
    ]);
}

#[test]
fn lists_headings_and_forms_end_at_their_lines() {
    check(&[
        (
            "Today\n-no vomiting\n• rash\n1) sleeps",
            &["Today", "-|no|vomiting", "•|rash", "1|)", "sleeps"],
        ),
        ("Fever: no\ncough: yes", &["Fever|:|no", "cough|:|yes"]),
        ("No crackles\n \nankle swelling", &["No|crackles", "ankle|swelling"]),
        ("No fever\nCough persists", &["No|fever", "Cough|persists"]),
        ("no fever\ncough persists", &["no|fever", "cough|persists"]),
        ("HISTORY\nno falls", &["HISTORY", "no|falls"]),
        (
            "Some tinnitus in the evenings over that time, not constant\nNumbness of the cheek",
            &[
                "Some|tinnitus|in|the|evenings|over|that|time|,|not|constant",
                "Numbness|of|the|cheek",
            ],
        ),
        ("Denies:\nfever", &["Denies|:", "fever"]),
    ]);
}

#[test]
fn any_script_has_tokens() {
    check(&[
        ("Он не пришёл. Да", &["Он|не|пришёл|.", "Да"]),
        ("他没来。好", &["他|没|来|。", "好"]),
        ("वह नहीं आया। क्यों", &["वह|नहीं|आया|।", "क्यों"]),
        ("cafe\u{301}\u{a0}😀no", &["cafe\u{301}|😀|no"]),
        (" \n\u{feff}", &[]),
    ]);
}
