"""Writes january.xlsx and february.xlsx: made-up support tickets, for docs/tickets.md."""

import datetime
import random

import xlsxwriter

SUBJECTS = {
    "login": ["login", "password", "locked", "reset", "username", "authenticator", "signin"],
    "billing": ["invoice", "refund", "charged", "card", "payment", "receipt", "subscription"],
    "delivery": ["parcel", "courier", "late", "tracking", "doorstep", "shipment", "warehouse"],
    "damage": ["broken", "cracked", "dented", "scratched", "packaging", "replacement", "crushed"],
    "app": ["app", "crashes", "freezes", "android", "update", "screen", "slow"],
    "away": ["automatic", "reply", "office", "vacation", "returning", "colleague", "absence"],
}
EVERYDAY = ["please", "help", "today", "thanks", "still", "problem", "urgent", "hello"]


def write(name: str, month: int, rows: int) -> None:
    draw = random.Random(month)
    with xlsxwriter.Workbook(name, {"default_date_format": "yyyy-mm-dd"}) as book:
        sheet = book.add_worksheet("Tickets")
        sheet.write_row(0, 0, ["ticket", "opened", "channel", "message"])
        for row in range(1, rows + 1):
            words = draw.sample(draw.choice([*SUBJECTS.values()]), draw.randint(2, 5))
            words += draw.sample(EVERYDAY, draw.randint(0, 2))
            draw.shuffle(words)
            opened = datetime.date(2025, month, draw.randint(1, 28))
            message = " ".join(words).capitalize() if row % 97 else ""
            channel = draw.choice(["email", "chat"])
            sheet.write_row(row, 0, [f"{month:02}{row:04}", opened, channel, message])


if __name__ == "__main__":
    write("january.xlsx", 1, 1500)
    write("february.xlsx", 2, 800)
