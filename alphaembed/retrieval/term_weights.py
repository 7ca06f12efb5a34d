"""How strongly each kind of term votes, against 8 for a pair of neighbouring characters. They were set by trial.

Only a query's weights count, since the index stores none. A change here therefore needs no new index.
"""

# For the terms that only listed names make.
UNWEIGHTED = 0

# Characters that stand together.
PAIR = 8
PAIR_ACROSS_GAP = 6
REVERSED_BRAND_PAIR = 2
BRANCH_PAIR = 8
BRANCH_PAIR_ACROSS_GAP = 4
LETTERS = 6
# Pinyin is found by its sounds instead.
LETTERS_OF_PINYIN = 1

# Sounds.
SYLLABLES = 6
INITIALS = 16
# Letters that read as pinyin are seldom meant as initials.
INITIALS_OF_PINYIN = 2

# The brand, alone or with another field.
WHOLE_BRAND = 8
BRAND_CHARACTER = 2
BRAND_IN_TRADE = 6
BRAND_IN_PLACE = 6
BRAND_OF_KIND = 8
BRAND_OF_GUESSED_KIND = 4
# This falls by one for every so many characters that are nearer in the graph's space.
SIMILAR_BRAND, NEIGHBOURS_PER_STEP = 4, 10

# The name as a whole.
HEAD_OFFICE = 12
ALL_BUT_ONE = 12

# Short forms.
ABBREVIATION = 12
LONG_ABBREVIATION = 4
NOTABLE_PAIR = 4

# What is left of a name after translation.
TRANSLATED_SYLLABLES = 12
TRANSLATED_INITIALS = 4
TRANSLATED_WORD = 4
# Any two of a word, the place and the brand's initial.
TRANSLATED_COMBINATION = 6
# Two characters that a brand in Cantonese or Wade-Giles may spell.
ROMANISED_PAIR = 8
