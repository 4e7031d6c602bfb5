"""Lay a story out as pages: plain data in millimetres, which the PDF, the preview, the cards and the film share."""
