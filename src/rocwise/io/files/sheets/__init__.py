"""One reader for each kind of workbook. Each gives its sheets in the form of `sheet.Sheet`."""
