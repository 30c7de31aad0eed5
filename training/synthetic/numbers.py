"""Invents volumes, issues and pages, including the rare forms and those that look like years."""

from training.synthetic.dice import Dice

ROMAN = ("i", "iii", "v", "vii", "ix", "xi", "xii", "xiv", "xvii", "xix", "xxii", "xxvi", "xxxi", "xl")


def volume(dice: Dice) -> str:
    number = int(2100 ** dice.random() ** 1.3) if dice.chance(0.5) else dice.randint(1, 130)
    return dice.pick(
        {str(number): 60, f"{number}{dice.of('-', '–')}{number + 1}": 1, f"{number}{dice.of(*'ABD')}": 0.5}
    )


def issue(dice: Dice) -> str:
    number, part = dice.randint(1, 12), dice.randint(1, 4)
    supplement = dice.of(f"Suppl {part}", f"Suppl. {part}", f"{number} Suppl {part}", f"S{part}", f"{number} Pt {part}")
    double = f"{number}{dice.of('-', '–', '/')}{number + 1}"
    large = dice.of(dice.randint(13, 52), dice.randint(1500, 2040), dice.randint(5000, 9999))
    return dice.pick({str(number): 40, double: 2, supplement: 2, str(large): 4})


def page_range(dice: Dice, dash: str) -> str:
    if dice.chance(0.02):
        return dash.join(ROMAN[index] for index in sorted(dice.sample(range(len(ROMAN)), 2)))
    if dice.chance(0.02):
        article = dice.randint(1, 150)
        return f"{article}:1{dash}{article}:{dice.randint(5, 40)}"
    first = int(20000 ** dice.random()) if dice.chance(0.96) else dice.randint(1900, 2030)
    last, letter = str(first + dice.randint(1, 35)), dice.pick({"": 40, "S": 1, "e": 1, "R": 0.5})
    is_short = first > 99 and last[:-2] == str(first)[:-2] and dice.chance(0.2)
    return f"{letter}{first}{dash}{last[-2:].lstrip('0') if is_short else letter + last}"


def article_number(dice: Dice, year: int) -> str:
    plain = dice.of("", "", "e", "0") + str(int(10 ** dice.uniform(1, 6)))
    coded = dice.of(
        f"e0{dice.randint(10**5, 3 * 10**5)}", f"{year}{dice.randint(1, 2999):04}", f"L{dice.randint(1, 60)}"
    )
    return dice.pick({plain: 8, coded: 2, str(dice.randint(1500, 2040)): 1})
