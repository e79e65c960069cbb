use super::*;

#[test]
fn a_list_is_the_same_however_it_was_saved() {
    for text in [
        "Ana\nDoe, Jane\nZoë Ng",
        "\u{feff}Ana\r\n\r\n  Doe,  Jane \r\nZoë\u{a0}Ng\r\n \r\n",
        "Ana\rDoe, Jane\rZoë Ng\r",
        "Room 12,,\n,,\nName,,\nAna,,\n\"Doe, Jane\",,\nZoë Ng,,\n",
        "```\nLast name, First name\n---\nAna\nDoe, Jane\nZoë Ng\n```",
        "\tAna\t\t\n\tDoe, Jane\t\t\n\tZoë Ng\t\t",
    ] {
        assert_eq!(read_roster(text).unwrap().names, ["Ana", "Doe, Jane", "Zoë Ng"], "{text:?}");
    }
    assert_eq!(read_roster("Ana\nDoe, Jo, Jr.\nBen").unwrap().names[1], "Doe, Jo, Jr.");
}

#[test]
fn no_line_that_could_be_a_name_is_left_out_in_silence() {
    let roster = read_roster("Gus\nStudent\nHal\nName\nIvy").unwrap();
    assert_eq!(roster.names, ["Hal", "Ivy"]);
    assert!(roster.note.unwrap().ends_with("heading: Gus."));
    assert_eq!(read_roster("Name\nHal").unwrap().note, None);
}

#[test]
fn what_is_not_a_list_of_names_is_refused_with_its_line() {
    let too_many: String = (0..201).map(|number| format!("P{number}\n")).collect();
    for (text, why) in [
        ("Ana\nBen\t12", "line 2 looks like a row of a table"),
        ("Ana;7b\nBen;7b", "paste just the names"),
        ("Ana,Doe,7b\nBen,Lee,7b", "paste just the names"),
        ("Ana,7\nBen,7", "line 1 looks like a row of a table"),
        ("Name,Notes\nAna,\"tall\nBen,x", "line 2 (Ana tall Ben,x) opens a quotation mark"),
        (&"a\n".repeat(60_000), "it has 60000 names"),
        ("Ana, Ben, Cleo", "or several names"),
        ("Ana\nben@example.org", "line 2 (ben@example.org) has an email address and no name"),
        ("Name,Year\nAna,7\n\n\nAna,8", "line 5 (Ana) repeats line 2"),
        ("Ana, Ben, Cleo, Dev", "paste just the names"),
        ("\"Ana\",\"7b\"", "paste just the names"),
        ("Ana\n\nANA", "line 3 (ANA) repeats line 1"),
        ("Zo\u{fffd}", "UTF-8"),
        (" \n", "it has 0 names"),
        (&too_many, "it has 201 names"),
    ] {
        let refusal = read_roster(text).unwrap_err().to_string();
        assert!(refusal.contains(why), "{refusal}");
    }
}

#[test]
fn a_table_gives_its_names_as_schools_export_them() {
    for text in [
        "Last Name,First Name,Email Address,Nim\nDate,,,3 May\nPoints,,,100\nLee,Ben,bl@example.org,9\nNg,Zoë,zn@example.org,",
        "Surname,Forename\r\nLee,Ben\r\n\r\nNg,Zoë\r\nSurname,Forename",
        "Year 7;;\nSpring term;;\n;;\nNo.;FIRST NAME;Family name\n1;Ben;Lee\n2;Zoë;Ng\n;;",
        "ID\tPupil's name\tNotes\n1\tBen Lee\t\"two\nlines\"\n2\tZoë Ng\t",
        "| Name | Year |\n| --- | --- |\n| Ben Lee | 7 |\n| Zoë Ng | 7 |",
        "Legal Surname,Legal Forename\nLee,Ben\nNg,Zoë",
        "Parent First Name,Student First Name,Student Last Name\nAl,Ben,Lee\nBo,Zoë,Ng",
        "Last,First\nLee,Ben\nNg,Zoë",
        "Student Names\nBen Lee\nZoë Ng",
        "Ben Lee,bl@example.org\nZoë Ng <zn@example.org>",
        "bl@example.org\tBen Lee\n\"Zoë Ng\",\"zn@example.org\"",
    ] {
        assert_eq!(read_roster(text).unwrap().names, ["Ben Lee", "Zoë Ng"], "{text:?}");
    }
}

#[test]
fn the_rows_that_canvas_adds_are_left_out_with_a_note() {
    for text in [
        "Student,ID,SIS Login ID,Section\n,,,Manual Posting\n    Points Possible,,,\n\"Lee, Ben\",1,bl,7b\n\"Student, Test\",2,x,7b",
        "Student\n    Points Possible\nLee, Ben\nStudent, Test",
    ] {
        let roster = read_roster(text).unwrap();
        assert_eq!(roster.names, ["Lee, Ben"], "{text:?}");
        assert!(
            roster
                .note
                .unwrap()
                .starts_with("Left out, as no pupil: Points Possible; Student, Test.")
        );
    }
}

#[test]
fn a_long_name_is_shortened_with_a_note() {
    let roster = read_roster(&format!("Maximiliane von Hohenzollern\nWolfeschlegelsteinhausen, Al\nWolfeschlegelsteinhausen, Bo\n{}", "a ".repeat(40))).unwrap();
    assert_eq!(
        roster.names[..3],
        ["Maximiliane von Hohenzo.", "Wolfeschlegelsteinh., Al", "Wolfeschlegelsteinh., Bo"]
    );
    assert_eq!(roster.names[3], "a ".repeat(12).trim());
    assert!(
        roster
            .note
            .unwrap()
            .contains(": Maximiliane von Hohenzollern to Maximiliane von Hohenzo.; ")
    );
}

#[test]
fn names_in_quotes_are_read_back_as_they_are() {
    let names = ["Doe, Jo, Mae", "Al \"Ace\" Li", "A; B | C", "Ben, 7b"];
    let quoted = names.map(|name| format!("\"{}\"", name.replace('"', "\"\"")));
    assert_eq!(read_roster(&quoted.join("\n")).unwrap().names, names);
}

#[test]
fn a_name_is_no_heading_and_no_table_for_looking_a_little_like_one() {
    let names = [
        "Doe, Jane",
        "Last, Jo",
        "Doe, Al \"Ace\"",
        "\"Ace\" Li",
        "Lee, Ben 2",
        "Cruz, Ana, Maria",
    ];
    for heading in ["", "Name (Last, First)", "\"Last, First\"", "Year 7, pupils\nName"] {
        let roster = read_roster(&format!("{heading}\n{}", names.join("\n"))).unwrap();
        assert_eq!(roster.names, names, "{heading}");
        assert!(roster.note.unwrap().ends_with("Taken as one name: Cruz, Ana, Maria."));
    }
}

#[test]
fn a_row_without_a_name_is_noted() {
    let roster = read_roster("ID,Name,Email\n1,Ben,\nCleo\n3,,dev@example.org\n,,").unwrap();
    assert_eq!(roster.names, ["Ben"]);
    assert_eq!(roster.note.unwrap(), "Left out, as a row with no name: Cleo; 3  dev@example.org.");
}

#[test]
fn long_names_keep_their_given_names_and_stay_apart() {
    let list = [
        "Fernández de la Cruz Montoya, María Guadalupe",
        "Fernández de la Cruz Montoya, María Isabel",
        "Fernández de la Cruz Ortega, María Isabel",
        "Ana Sofía de la Cruz Montoya",
    ];
    assert_eq!(
        read_roster(&list.join("\n")).unwrap().names,
        [
            "Fernán., María Guadalupe",
            "Fernández, María Isabel",
            "Fernández, María Isabe 3",
            "Ana Sofía de la Montoya"
        ]
    );
}
