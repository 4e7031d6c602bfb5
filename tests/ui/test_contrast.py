"""Every control's text can be read, in light and in dark. It is measured on the pixels that Qt paints."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLabel,
    QLineEdit,
    QMenu,
    QTabBar,
    QTextEdit,
    QToolButton,
    QWidget,
)

from vistdesk.library.store import Library
from vistdesk.ui.widgets.theme import apply_theme

SCALE = 3
"""At which a letter's strokes are wide enough to have their true colour."""
TEXT, ICON = 4.5, 3.0
"""The least ratios of WCAG 2, level AA."""


def past_its_icon(box, row):
    return box.adjusted(2 if row.data(Qt.ItemDataRole.DecorationRole) is None else box.height() + 8, 2, -2, -2)


def controls(top):
    """Each visible control's name, where its text is, and the contrast that it needs."""
    for widget in [top, *top.findChildren(QWidget)]:
        whole = widget.visibleRegion().boundingRect()
        if widget.window() is not top or not widget.isEnabled() or whole != widget.rect():
            continue
        inner, parts = whole.adjusted(4, 3, -4, -3), []
        if isinstance(widget, QToolButton) and not widget.icon().isNull():
            parts = [(widget.text(), inner, ICON)] if widget.accessibleName() else []
        elif isinstance(widget, QLabel | QAbstractButton):
            parts = [(widget.text(), whole if isinstance(widget, QLabel) else inner, TEXT)]
        elif isinstance(widget, QLineEdit):
            parts = [(widget.text() or widget.placeholderText(), inner, TEXT)]
        elif isinstance(widget, QTextEdit):
            parts = [(widget.toPlainText() or widget.placeholderText(), inner, TEXT)]
        elif isinstance(widget, QComboBox):
            parts = [(widget.currentText(), inner.adjusted(0, 0, -24, 0), TEXT)]
        elif isinstance(widget, QTabBar):
            tabs = filter(widget.isTabEnabled, range(widget.count()))
            parts = [(widget.tabText(tab), widget.tabRect(tab).adjusted(4, 3, -4, -3), TEXT) for tab in tabs]
        elif isinstance(widget, QMenu):
            parts = [(a.text(), widget.actionGeometry(a), TEXT) for a in widget.actions() if a.isEnabled()]
        elif isinstance(view := widget.parent(), QAbstractItemView) and widget is view.viewport():
            model, root = view.model(), view.rootIndex()
            rows = [model.index(row, 0, root) for row in range(model.rowCount(root))]
            boxes = [(row.data(), past_its_icon(view.visualRect(row), row), TEXT) for row in rows]
            parts = [box for box in boxes if whole.contains(box[1]) and "photos" not in view.accessibleName().lower()]
        yield from (
            (name, QRect(widget.mapTo(top, box.topLeft()), box.size()), least) for name, box, least in parts if name
        )


def too_faint(top):
    image = QImage(top.size() * SCALE, QImage.Format.Format_RGBX8888)
    image.setDevicePixelRatio(SCALE)
    image.fill("black")  # as the screen shows a popup that paints no background
    top.render(image, QPoint())
    levels = np.arange(256) / 255
    linear = np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
    pixels = np.asarray(image.constBits()).reshape(image.height(), image.width(), 4)
    found = list(controls(top))
    assert found
    faint = []
    for name, box, least in found:
        part = pixels[box.top() * SCALE : (box.bottom() + 1) * SCALE, box.left() * SCALE : (box.right() + 1) * SCALE]
        light = linear[part[..., :3]] @ (0.2126, 0.7152, 0.0722) + 0.05
        ground = np.median(light)
        if (ratio := max(light.max() / ground, ground / light.min())) < least:
            faint.append((name, round(float(ratio), 1)))
    return faint


@pytest.mark.parametrize("appearance", ["light", "dark"])
def test_every_view_dialog_and_popup_can_be_read(start, story, copies, qapp, appearance):
    def look(top):
        user.settle()
        faint.extend(too_faint(top))
        for box in top.findChildren(QComboBox):
            if box.isVisible() and box.isEnabled() and box.count():
                box.showPopup()
                faint.extend(too_faint(box.view().window()))
                box.hidePopup()

    first = story.moments[0]
    story = story.with_moment(replace(first, people=("Al",), sentence=replace(first.sentence, others=("Other.",))))
    Library().add(replace(story, settings=replace(story.settings, people="Al, Bo")), copies)
    user, faint = start(), []
    window = user.window
    apply_theme(qapp, appearance)
    user.click(user.passages[0].sentence.again)
    window.banner.say("A warning.")
    look(window)
    user.click(window.header.more)
    window.graph_view.full.setChecked(True)
    for tab in (1, 2):
        window.show_view(tab)
        look(window)
    user.click(window.header.more)
    window.show_view(1)
    look(window)
    assert {"to warm up by the fire", "Add Your Idea"} <= {name for name, _, _ in controls(window)}
    for menu in (action.menu() for action in window.menuBar().actions()):
        menu.popup(QPoint())
        menu.setActiveAction(next(action for action in menu.actions() if action.isEnabled() and action.text()))
        look(menu)
        menu.close()
    for command in ("Settings", "vistdesk Help", "Crop", "Export", "Choose Photos Again", "About", "Add Photos"):
        user.menu(command).trigger()
        user.until(lambda: any(dialog.isVisible() for dialog in window.findChildren(QDialog)))
        (dialog,) = [dialog for dialog in window.findChildren(QDialog) if dialog.isVisible()]
        look(dialog)
        if isinstance(dialog, QFileDialog):
            name = dialog.findChild(QLineEdit, "fileNameEdit")
            user.until(lambda name=name: user.type(name, "0", then=None) or QApplication.activePopupWidget())
            faint.extend(too_faint(popup := QApplication.activePopupWidget()))  # the folder's listing may yet close it
            popup.hide()
        dialog.reject()
    user.session.open(None)
    look(window)
    assert faint == []
