"""Pictures that the real captioner can make out."""

from PIL import Image, ImageDraw


def draw_a_day(folder):
    folder.mkdir()
    for name in ("1-house", "2-tree", "3-boat"):
        picture = Image.new("RGB", (640, 480), "skyblue")
        pen = ImageDraw.Draw(picture)
        pen.rectangle((0, 340, 640, 480), "royalblue" if name == "3-boat" else "forestgreen")
        if name == "1-house":
            pen.rectangle((200, 200, 440, 380), "wheat")
            pen.polygon([(170, 200), (320, 80), (470, 200)], "firebrick")
            pen.rectangle((295, 290, 345, 380), "saddlebrown")
            for left in (220, 370):
                pen.rectangle((left, 230, left + 50, 280), "white", "black", 3)
        elif name == "2-tree":
            pen.rectangle((300, 230, 340, 390), "saddlebrown")
            for x, y in ((260, 200), (380, 200), (320, 130)):
                pen.circle((x, y), 80, "darkgreen")
        else:
            pen.polygon([(180, 320), (460, 320), (410, 380), (230, 380)], "saddlebrown")
            pen.line((320, 80, 320, 320), "black", 6)
            pen.polygon([(326, 80), (326, 305), (450, 305)], "white")
            pen.polygon([(314, 120), (314, 305), (210, 305)], "white")
        picture.save(folder / f"{name}.png")
    return folder
