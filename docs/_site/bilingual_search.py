"""Search English by its words, and Chinese, which has no spaces, by each pair of characters.

Sphinx's own Chinese search cuts the pages into words but not the query, so a phrase finds nothing.
"""

import re

from sphinx.search.en import SearchEnglish

PAIRS = r"(?=([\u4e00-\u9fff]{2}))"
CHINESE = r"[\u4e00-\u9fff]"


class EnglishAndChinese(SearchEnglish):
    lang = "en-zh"
    js_splitter_code = rf"""
var splitQuery = (query) => [
  ...(query.replace(/{CHINESE}/g, " ").match(/[\p{{Letter}}\p{{Number}}_]+/gu) ?? []),
  ...Array.from(query.matchAll(/{PAIRS}/g), (match) => match[1]),
];
"""

    def split(self, input):
        return super().split(re.sub(CHINESE, " ", input)) + re.findall(PAIRS, input)


def setup(app):
    app.add_search_language(EnglishAndChinese)
