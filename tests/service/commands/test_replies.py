"""Talk by pressing Reply, and letters to the GM."""

from itertools import count

import pytest

from gm.service.lengths import DAY
from gm.service.policy import answers, rate_limits
from gm.text.commands.masking import MASK
from gm.text.commands.own_name import without_name
from tests.club import Club, address, words
from tests.replies import SHAPES, gmail, only, outlook, phone, press, reply


def test_a_reply_goes_to_the_sender_alone_in_the_same_thread_with_no_receipt(club):
    club.start()
    first = letter = press(club, "france", "PRESS TO England, Italy", "Would you order\nF Lon - Nth").to("england")[0]
    talk = ["DMZ in the Channel?", "Ready\n\nWhy not? Draw later.", "If you take Bel, I get Hol.\nWait"]
    for shape, text, reader in zip(SHAPES, talk, ("france", "england", "france"), strict=True):
        letter = only(reply(club, letter, text, shape), reader)
        assert "\n".join(line[4:] for line in letter.text.splitlines() if line.startswith("  |")) == text
        assert letter.kind == "press" and letter.subject.endswith("] Re: Press from France to England and Italy (demo)")
        assert letter.in_reply_to.startswith(f"<{id(club)}."), "it answers the reader's own mail"
    assert first.message_id in club.letters.to("england")[-1].references
    assert club.status()["orders"] == {} and len(club.status()["late"]) == 7


def test_reply_all_goes_to_all_who_got_it_even_after_the_phase_has_turned(club):
    club.start()
    letters = press(club, "france", "PRESS TO England, Italy")
    club.pass_deadline()
    for text in "REPLY ALL\nAgreed.", "Hi both,\nreply to all\nFine.", "Reply all: Good.", "Count me in.\nREPLY ALL":
        sent = reply(club, letters.to("england")[0], text)
        assert (
            sent.recipients == {address("france"), address("italy")}
            and "From England to France and Italy" in sent[0].text
        )
    assert sent.to("italy")[0].in_reply_to == letters.to("italy")[0].message_id
    sent = reply(club, letters.to("england")[0], "Between us, Italy is lying to you.\nREPLY ALL\nLovely.")
    assert "lying" not in sent.of("press").text and "NOT passed on" in sent.to("england", "receipt").text
    assert not reply(club, letters.to("england")[0], "REPLY ALL BUT Italy\nHush").of("press")


@pytest.mark.parametrize("text", ["A Par - Bur\nF Bre - Mao", "Fine by me.\n\nA Par - Bur\nF Bre - Mao\nENDPRESS"])
def test_a_reply_with_own_orders_is_queried_and_confirm_never_relays_it(club, text):
    club.start()
    receipt = only(reply(club, press(club, "italy", "PRESS TO France")[0], text), "france")
    assert "check" in receipt.subject and "NOT been passed on" in words(receipt) and club.orders("france") == []
    only(reply(club, receipt, "CONFIRM"), "france")
    assert club.orders("france") == ["A PAR - BUR", "F BRE - MAO"]


def test_send_relays_a_queried_reply_once_and_files_nothing(club):
    club.start()
    letter = press(club, "italy", "PRESS TO France")[0]
    for text in "DRAW", "set draw", "I propose this:\nA Mar - Pie":
        receipt = only(reply(club, letter, text), "france")
    assert not club.mail("italy", "SEND", receipt.subject).of("press")
    assert "A Mar - Pie" in only(reply(club, receipt, "Send").of("press"), "italy").text
    assert not reply(club, receipt, "SEND").of("press") and "Nothing is waiting" in reply(club, receipt, "CONFIRM").text
    assert club.orders("france") == []
    assert "A Mar - Pie" in only(reply(club, letter, "REPLY\nA Mar - Pie\nENDPRESS"), "italy").text


def test_a_reply_needs_the_readers_own_key_and_address(club):
    club.start()
    letter = press(club, "italy", "PRESS TO France")[0]
    for forger in "germany", "eve":
        assert not reply(club, letter, "I surrender.", sender=forger).to("italy")
    assert not club.mail("france", "It is a deal.", "mangled", In_Reply_To=letter.message_id).of("press")
    assert "It is a deal." in only(club.mail("france", "CONFIRM").of("press"), "italy").text
    club.admin("REPLACE France ann@example.org")
    assert not reply(club, letter, "Still here.").of("press")


def test_what_is_not_passed_on_is_pointed_out(club):
    club.start()
    letter = press(club, "italy", "PRESS TO France", "Will you stay out of Piedmont?\nAnd what about the sea lanes?")[0]
    assert "  * I found no new words" in only(reply(club, letter, ""), "france").text
    for typed in "Grey", "GREY REPLY":
        assert f'  * "{typed}"\n' in only(reply(club, letter, f"{typed}\nGuess who."), "france").text
    assert not reply(club, letter, "Look at what he writes", prefix="Fwd:").of("press")

    def within(text, letter):
        return outlook(text, letter).replace("Piedmont?\n", "Piedmont?\nYes, for good\n")

    letters = reply(club, letter, "See below.", within)
    assert "See below." in letters.to("italy").text and "Yes, for good" in letters.to("france", "receipt").text


def test_the_key_says_which_press_is_quoted_when_the_headers_do_not(club):
    club.start()
    old, *_ = (press(club, "italy", "PRESS TO France", f"Offer {name}\n\nYes\nYes\n> no")[0] for name in "ABCD")
    assert "Offer A" in only(club.mail("france", outlook("That one.", old), f"Re: {old.subject}"), "italy").text


def test_a_vacation_reply_is_not_relayed(club):
    club.start()
    letter = press(club, "italy", "PRESS TO France")[0]
    away = "I am out of the office until Monday."
    assert not reply(club, letter, away, Auto_Submitted="auto-replied")
    assert not reply(club, letter, away, prefix="Automatic reply:")
    receipt = only(reply(club, letter, away), "france")
    assert "SEND" in receipt.text and not reply(club, receipt, away)
    only(reply(club, letter, "I am away until Monday, but the DMZ stands."), "italy")


def test_a_reply_that_is_cut_off_by_a_faulty_heading_is_pointed_out(club):
    club.start()
    letter = press(club, "italy", "PRESS TO France").to("france")[0]
    assert "check" in only(reply(club, letter, "Agreed.\nGAME ON"), "france").subject


@pytest.mark.parametrize(
    ("text", "most"), [("Your message matters to us and will be read.", 2), ("Ticket {} is open.", 20)]
)
def test_two_auto_responders_cannot_loop(install, text, most):
    club, numbers = Club(install("maps = false\n")), count()
    club.start()
    letters = press(club, "italy", "PRESS TO France")
    while letters := [one for one in letters if one.recipient != address("boss")]:
        letters = [new for letter in letters for new in reply(club, letter, text.format(next(numbers)))]
        assert len(club.letters) < 80
    assert len([one for one in club.letters.of("press") if one.recipient != address("boss")]) == most + 1


def test_an_auto_responder_whose_words_look_like_a_faulty_order_is_not_answered_for_long(club, monkeypatch):
    monkeypatch.setattr(rate_limits, "fruitless_mails", lambda _: rate_limits.Limit("idle", 2, DAY))
    monkeypatch.setattr(answers, "SAME_ANSWERS_PER_DAY", 2)
    club.start()
    kinds = [one.kind for n in range(6) for one in club.mail("france", f"STATUS: ticket {n}\nA Par - X{n}")]
    assert kinds == ["receipt"] * 4 + ["notice"]
    assert '"A Par - X9"' in club.say("france", "A Mar H\nA Par - X9")


def test_each_message_may_be_white_or_grey(club):
    club.start(rules={"press": "mixed"})
    assert "From France" in press(club, "france", "PRESS TO Italy").text
    for opening in "GREY PRESS TO Italy", "press +gray to I", "Grey broadcast", "GREY PRESS TO ALL BUT Turkey":
        letter = press(club, "france", opening).to("italy")[0]
        assert "France" not in letter.subject + letter.text
    answer = only(reply(club, letter, "Who is this?"), "france")
    assert "Re: Unsigned press to" in answer.subject, "its writer must not think that it went out signed"
    club.admin("SET press white")
    club.tick()
    assert "France" not in only(reply(club, answer, "A friend."), "italy").text
    assert "From France" in only(reply(club, answer, "WHITE REPLY\nIt is I."), "italy").text
    club.admin("SET press mixed")
    club.mail("france", "GREY ZINE London\nWe surrender.\nENDPRESS\nZINE Paris\nGood.\nENDPRESS")
    report = club.pass_deadline().to("italy", "report").text
    assert "London (unsigned)" in report and "Paris (from France)" in report


def test_press_to_all_but_leaves_out_those_named_and_the_onlookers(club):
    club.start()
    club.mail("ann", "WATCH demo")
    letters = press(club, "france", "PRESS TO ALL BUT Germany, Italy")
    assert letters.recipients == set(map(address, ("austria", "england", "russia", "turkey")))
    assert "every power but Germany and Italy" in letters[0].subject
    assert len(reply(club, letters[0], "REPLY ALL\nAgreed.")) == 4
    assert "nobody to write to" in club.say("france", "press to all except AEGIRT\nHello\nENDPRESS")


def test_the_gm_gets_broadcasts_and_an_onlooker_can_answer_only_the_gm(club):
    club.start(rules={"press": "grey"})
    club.mail("ann", "WATCH demo")
    letters = press(club, "france", "BROADCAST")
    assert "From France (unsigned" in letters.to("boss").text
    assert "Only the players" in only(reply(club, letters.to("ann")[0], "Bravo"), "ann").text
    letter = press(club, "boss", "BROADCAST").to("ann")[0]
    assert "the watcher ann@example.org" in only(reply(club, letter, "Bravo"), "boss").text
    assert not reply(club, letter, "REPLY ALL\nBravo").of("press")


def test_a_letter_reaches_the_gm_who_answers_by_reply(club):
    club.start(rules={"press": "none"})
    club.mail("ann", "JOIN demo")
    for who, text in (
        ("france", "Dear GM,\n\nWhy did my move fail last time?\nI think that the judge is wrong.\n\nAnn"),
        ("italy", "I am away next week. Could you extend the deadline?"),
        ("turkey", "Why was A Con - Bul bounced? I think that is wrong."),
        ("ann", "When might a seat fall free?"),
    ):
        letters = club.mail(who, text)
        assert "passed on to the GM" in letters.to(who, "receipt").text and "NOT USED" not in letters.text
        letter = only(letters.of("press"), "boss")
        assert all(line in letter.text for line in text.splitlines())
        answer = only(reply(club, letter, "Game on, I will look.", gmail), who)
        assert "From the GM" in answer.text and "Thank you" in only(reply(club, answer, "Thank you"), "boss").text
    assert "Re: Press from a standby" in answer.subject
    assert not reply(club, letter, "Done.\nEXTEND 2 days").of("press")
    assert "already" in club.say("ann", "When might a seat fall free?")


def test_thanks_orders_and_unproven_letters_do_not_reach_the_gm(club):
    club.start()
    for text in (
        "Thanks!",
        "Hi,\nGot it, many thanks.\nAnn Smith",
        "Here they are at last:\nA Par - Xyz",
        "Be kind.\nWAIT",
    ):
        assert not club.mail("france", text).to("boss"), text
    assert not club.mail("france", "Thanks, but I must give up.", subject="no key").to("boss")
    assert "give up" in club.mail("france", "CONFIRM").to("boss").text


def test_a_gm_who_plays_gets_no_letters_and_does_not_see_through_grey_press(club):
    club.start(rules={"press": "grey"})
    club.admin("REPLACE Turkey boss@example.org")
    club.tick()
    assert "NOT passed on" in words(only(club.mail("france", "I mean to attack Turkey soon."), "france"))
    assert "France" not in only(press(club, "france", "BROADCAST").to("boss"), "boss").text
    asked = reply(club, press(club, "france", "PRESS TO GM, England").to("boss")[0], "Who is this?")[0]
    letter = only(reply(club, asked, "A friend.\nBob Smith", sender=f"Bob Smith <{address('france')}>"), "boss")
    assert "Smith" not in letter.text
    assert "NOT been passed on" in only(reply(club, letter, "A Con - Bul"), "boss").text


def test_the_gm_hears_when_an_absence_moves_a_deadline(club):
    club.start()
    assert "absence of France" in club.mail("france", "SET ABSENCE 10 days").to("boss").text
    until = club.deadline.date().toordinal() + 7
    day = type(club.now).fromordinal(until).date()
    assert not club.mail("italy", f"SET ABSENCE {day}").to("boss")
    assert "absence of Italy" in club.pass_deadline().to("boss").text


def test_own_press_is_read_back(club):
    club.start(rules={"press": "mixed"})
    reply(club, press(club, "france", "PRESS TO Italy", "Peace?")[0], "Gladly.")
    press(club, "italy", "GREY PRESS TO France", "Beware.")
    press(club, "italy", "PRESS TO Turkey", "Lepanto is off.")
    said = club.say("france", "MY PRESS")
    assert said.index("Peace?") < said.index("Gladly.") < said.index("Beware.") and "Lepanto" not in said
    said = club.say("france", "my press 1901 with Italy")
    assert "Peace?" in said and "Gladly." in said and "Beware." not in said
    assert "There is none" in club.say("france", "MY PRESS F1901M") + club.say("germany", "MY PRESS")


def test_zine_press_is_withdrawn_or_corrected_until_it_is_printed(club):
    club.start()
    said = club.say("france", "".join(f"ZINE Paris\n{text}\nENDPRESS\n" for text in ("One.", "Two.", "Three.")))
    assert '"Two.". WITHDRAW ZINE 2' in said
    assert "nothing waiting" in club.say("italy", "WITHDRAW ZINE") and "three pieces" in club.say(
        "france", "WITHDRAW ZINE 4"
    )
    assert "ZINE 2, dateline Paris: | Two." in club.say("france", "MY PRESS")
    club.mail("france", "Correct zine\nFour.\nENDPRESS\nWITHDRAW ZINE 1")
    club.admin("EDITORIAL", "Rash.", "ENDPRESS", "WITHDRAW EDITORIAL")
    report = club.pass_deadline().to("italy").text
    assert [text for text in ("One.", "Two.", "Three.", "Four.", "Rash.") if text in report] == ["Two.", "Four."]
    assert "nothing waiting" in club.say("france", "WITHDRAW ZINE")


@pytest.mark.parametrize("anonymous", ["no", "yes"])
def test_who_and_the_report_name_the_players_unless_the_game_is_anonymous(club, anonymous):
    club.start(rules={"anonymous": anonymous})
    club.mail("france", "SET NAME Ann <b>Smith")
    said, report = club.say("italy", "WHO"), club.pass_deadline().to("italy")[0]
    shown = [
        "France Ann <b>Smith" in said,
        "France: Ann <b>Smith" in words(report),
        "Ann &lt;b&gt;Smith" in report.html,
    ]
    assert shown == [anonymous == "no"] * 3 and "@" not in said
    assert "Ann <b>Smith <france@example.org>" in club.say("boss", "Who?")


@pytest.mark.parametrize(
    "text",
    [
        "I stab Italy, so do not hit\nreply all.",
        "Never hit\nreply all\non this one.",
        "I need you to\nsign off\non it.",
    ],
)
def test_a_keyword_inside_a_wrapped_sentence_is_part_of_the_reply(club, text):
    club.start()
    letter = only(reply(club, press(club, "france", "PRESS TO England, Italy").to("england")[0], text), "france")
    assert "\n".join(line[4:] for line in letter.text.splitlines() if line.startswith("  |")) == text


def test_nothing_in_a_queried_reply_is_carried_out(club):
    club.start()
    assert only(reply(club, press(club, "italy", "PRESS TO France")[0], "You need more\nPRACTICE"), "france")


def test_mistyped_orders_and_votes_in_small_letters_are_not_relayed(club):
    club.start()
    letter = press(club, "france", "PRESS TO England")[0]
    for text in "F Lon - Nht\nA Lvp - Yrok", "Lon-Nht", "draw efg", "Concede France.":
        assert "NOT been passed on" in words(only(reply(club, letter, text), "england"))
    only(reply(club, letter, "A Par - Bru\nLondon to me, Paris to you.\nDraw England, France?"), "france")


def test_grey_on_a_line_of_its_own_is_not_lost(club):
    club.start(rules={"press": "mixed"})
    assert "Unsigned press" in press(club, "italy", "Grey press\n\nPRESS TO England")[0].subject
    letter = press(club, "france", "PRESS TO England, Italy").to("england")[0]
    for text in "GREY\nREPLY ALL\nGuess who.", "REPLY ALL\ngrey\nGuess again.":
        sent = reply(club, letter, text).to("italy").text
        assert "not named, to all who got" in sent and "England" not in sent and "grey" not in sent.lower()


@pytest.mark.parametrize(
    ("rules", "is_masked"), [({"press": "grey"}, True), ({"anonymous": "yes"}, True), ({}, False)], ids=str
)
def test_a_full_name_under_a_reply_is_masked_where_it_is_a_secret(club, rules, is_masked):
    club.start(rules=rules)
    letter, sender = press(club, "france", "PRESS TO England")[0], f'"Smith, Bob" <{address("england")}>'
    text = "Bob agrees with all that.\n\nBob Smith\nSales"
    letters = reply(club, letter, text, outlook, sender=sender)
    sent = letters.to("france").text
    assert "Bob agrees" in sent and ("Smith" not in sent) == is_masked == ("Sales" in letters.to("england").text)
    assert "already sent" in only(reply(club, letter, text, outlook, sender=sender), "england").text
    club.mail('"Smith, Bob" <bob@work.example.org>', "PRESS TO Italy\nYes.\nBob Smith\nENDPRESS", letter.subject)
    assert ("Smith" not in only(club.mail("england", "CONFIRM").of("press"), "italy").text) == is_masked


def test_a_signed_thread_names_its_readers(club):
    club.start()
    letter = press(club, "france", "PRESS TO England, Italy").to("england")[0]
    letter = reply(club, letter, "REPLY ALL\nAgreed.").to("italy")[0]
    assert "From Italy to England and France," in reply(club, letter, "REPLY ALL\nGood.").text
    reply(club, letter, "Between us, no.")
    assert "From you to England: | Between us" in club.say("italy", "MY PRESS")
    club.admin("SET press mixed")
    club.tick()
    unsigned = press(club, "france", "GREY PRESS TO England, Italy").to("england")[0]
    unsigned = reply(club, unsigned, "REPLY ALL\nWho is this?").to("italy")[0]
    club.admin("REPLACE France ann@example.org")
    club.tick()
    assert "to England and France:" in reply(club, letter, "REPLY ALL\nAre you there?").to("ann").text
    assert only(reply(club, unsigned, "REPLY ALL\nNo idea."), "england"), "the successor must not learn who wrote"


def test_words_that_reach_nobody_get_the_way_to_the_gm(club):
    club.start()
    assert "NOT gone to the GM" in club.say("france", "A Par - Bur\n\nCould I have more time next week?")
    assert "GM" not in club.say("france", "A Par - Pic\n\nHave a good weekend.")
    assert 'PLEASE CHECK * "Smyrna follows" I took this for chat' in club.say("turkey", "Con - Bul\nSmyrna follows")
    assert "check" not in club.say("turkey", "Smy - Con\nSmyrna follows").lower()
    club.mail("ann", "WATCH demo")
    receipt = words(only(reply(club, press(club, "italy", "BROADCAST").to("ann")[0], "Well said."), "ann"))
    assert "PRESS TO GM" in receipt and "good for press only" not in receipt


def test_words_that_look_like_a_signature_or_a_quote_are_not_dropped_in_silence(club):
    club.start()
    letter = press(club, "france", "PRESS TO England")[0]
    lost = {
        "Yes.\n--\nbut only if you leave it empty": "but only if you leave it empty",
        "Fine.\n-- \nAnn\nPS: not before 1903": "PS: not before 1903",
        "Good.\n-- \nAnn\nAnd keep out of Belgium.": "And keep out of Belgium.",
        "Deal.\n--\nno Belgium though": "no Belgium though",
        "Done.\n-- \nbut stay out": "but stay out",
        "Aye.\n-- \nAnn\nonly if you stay out until 1903": "only if you stay out until 1903",
        "Quite.\n--\nNo Deal Otherwise": "No Deal Otherwise",
        "Right.\n-- \nAnn\nTake Sweden Now": "Take Sweden Now",
        "True.\n--\nAnn\n020 7946 0000\nStab Him First": "Stab Him First",
        "Perhaps.\n-- \nAnn\nAcme London": "Acme London",
        "My terms:\n> you stay out\nAgreed?": "you stay out",
        "So it is.\n\n> Germany told me so": "Germany told me so",
    }
    for shape, (text, left_out) in zip(SHAPES * 4, lost.items(), strict=True):
        sent = reply(club, letter, text, shape)
        assert left_out not in sent.to("france", "press")[0].text
        assert f'"{left_out}"' in sent.to("england", "receipt").text and "NOT passed on" in sent.text
    signatures = [
        "--\nAnn Smith\nHead of Sales, Smith and Sons\nLondon, England\n+44 20 7946 0000",
        "-- \nAnn\nPlease do not print this if you can help it.\nRegistered in England and Wales.",
        "> Shall we talk?\nGladly.",
    ]
    assert "do not print" in reply(club, letter, f"Well.\n{signatures[1]}").to("england").text, "but only once"
    for number, (shape, signature) in enumerate(zip(SHAPES, signatures, strict=True)):
        only(reply(club, letter, f"Answer {number}.\n{signature}", shape), "france")
    only(reply(club, letter, "Once more.\n-- \nAnn\nAcme London"), "france")
    assert "NOT passed on" in club.say("italy", "Could I have more time, GM?\n--\nI am in hospital until May.")


def test_send_in_reply_to_the_press_itself_says_where_it_belongs(club):
    club.start()
    letter = press(club, "italy", "PRESS TO France")[0]
    query = only(reply(club, letter, "A Par - Bur"), "france")
    for text in "SEND", "Send\n\nAnn", "CONFIRM":
        assert "answers the press itself" in words(only(reply(club, letter, text), "france"))
    assert "A Par - Bur" in reply(club, query, "SEND").to("italy").text


def relayed(letter):
    return "\n".join(line[4:] for line in letter.text.splitlines() if line.startswith("  |"))


@pytest.mark.parametrize(
    ("text", "sent"),
    [
        (
            "Not me.\n\nKind regards,\nWill\n\nWill Smith | Analyst | Acme Ltd\nT: 020 7946 0000",
            "Not me.\n\nKind regards,\n*\n\n*",
        ),
        ("Agreed. Will", "Agreed. *"),
        ("Agreed.\nWill :)\nAcme London", "Agreed.\n*"),
        ("Agreed\ncheers, will", "Agreed\ncheers, *"),
        (
            "Agreed - Will S.\nAcme Ltd\nPS Munich\nSee you in 1902\nBelgium!",
            "Agreed - *\n*\nPS Munich\nSee you in 1902\n*",
        ),
        ("Will\nWill you help? I\nwill.\nWhat do you say, Will?\nAnn", None),
        ("Will Smith, they say, is Turkey.\nDeal", "*, they say, is Turkey.\nDeal"),
    ],
)
def test_a_signature_is_masked_with_its_job_and_numbers(text, sent):
    assert without_name(text, "Smith, Will", ["FRANCE"])[0] == (sent or text).replace("*", MASK)


def test_a_first_name_does_not_sign_grey_press_but_a_powers_name_may(club):
    club.start(rules={"press": "grey"})
    letter = press(club, "france", "PRESS TO England")[0]
    for name, sent in ("Bob", MASK), ("Liv", MASK), ("England", "England"):
        letters = reply(club, letter, f"Agreed.\n{name}", phone, sender=f"{name} <{address('england')}>")
        assert relayed(only(letters, "france")) == f"Agreed.\n{sent}"


def between(answers, letter):
    """The letter's quoted lines, with each answer under the line that ends with its key."""
    lines = gmail("", letter).splitlines()
    return "\n".join(
        line + "".join(f"\n\n{said}\n" for end, said in answers.items() if line.endswith(end)) for line in lines
    )


def test_answers_between_quoted_lines_say_what_they_answer(club):
    club.start(rules={"press": "grey"})
    asked = f"Hello. {'Shall we all leave the Channel empty ' * 3}now?\nAre you Bob Smith?\nF Lon - Nth\nBye."
    letter, sender = press(club, "france", "PRESS TO England", asked)[0], f"Bob Smith <{address('england')}>"
    answers = {"now?": "Yes.", "Smith?": "Yes.", "Nth": "Never.", "press.": "Farewell."}
    sent = only(reply(club, letter, answers, between, sender=sender), "france")
    assert 'in answer to "Yes. Yes. Never.' in words(only(reply(club, sent, "A pity."), "england"))
    assert relayed(sent).splitlines() == [
        *("> ...the Channel empty Shall we all leave the Channel empty now?", "Yes.", ""),
        *("> Are you Bob Smith?", "Yes.", ""),
        *("> F Lon - Nth", "Never.", ""),
        "Farewell.",
    ]


def test_a_successor_is_not_shown_the_press_that_is_answered(club):
    club.start()
    letter = press(club, "france", "PRESS TO England", "Peace?")[0]
    club.admin("REPLACE France ann@example.org")
    club.tick()
    assert relayed(only(reply(club, letter, {"Peace?": "Yes."}, between), "ann")) == "Yes."


def test_a_reply_with_a_new_subject_finds_its_game_by_its_headers(club):
    club.start()
    Club(club.app, "other").found()
    letter = press(club, "italy", "PRESS TO France")[0]
    assert not club.mail("germany", "It is a deal.", "Belgium", In_Reply_To=letter.message_id).to("france")
    assert "CONFIRM" in club.say("france", "It is a deal.", "Belgium", In_Reply_To=letter.message_id)
    assert "It is a deal." in only(club.mail("france", "CONFIRM").of("press"), "italy").text


def test_whoever_is_not_heard_is_told(club):
    club.start()
    letter = press(club, "italy", "PRESS TO France")[0]
    assert "NOT passed on" in reply(club, letter, "OK\n\nPRESS TO Turkey\nHello\nENDPRESS").to("france").text
    club.mail("ann", "WATCH demo")
    assert "PRESS TO GM" in club.say("ann", "Is there a web site?")
    club.admin("EJECT France")
    assert "NOT passed on. To come back as a standby, send JOIN demo" in reply(club, letter, "I was ill.").text


def test_the_writer_of_grey_press_is_told_of_words_masked_below_the_name(club):
    club.start(rules={"press": "grey"})
    letter, sender = press(club, "france", "PRESS TO England")[0], f"Dr Ann Lee <{address('england')}>"
    letters = reply(club, letter, "I doubt it.\nAnn\nNEVER AGAIN\n020 7946 0000", sender=sender)
    assert relayed(letters.to("france")[0]) == f"I doubt it.\n{MASK}"
    assert "NEVER AGAIN" in letters.to("england").text and "7946" not in letters.text


def test_talk_of_the_game_is_never_taken_for_a_signature(club):
    club.start()
    letter = press(club, "france", "PRESS TO England")[0]
    for opening in "Yes.", "Yes, I said.":
        for below in "but only if you stay out of Munich", "F Lon - Nth":
            assert below in words(reply(club, letter, f"{opening} {len(below)}\n--\n{below}").to("england")[0])
    assert "NO" in reply(club, letter, "Well.\n--\nNO").to("england").text


def test_an_answer_is_not_put_under_words_that_stand_twice(club):
    club.start()
    letter = press(club, "france", "PRESS TO England", "I stay out of Piedmont, ok?\nI take Belgium,\nok?")[0]
    assert relayed(only(reply(club, letter, {"| ok?": "Never!"}, between), "france")) == "Never!"
