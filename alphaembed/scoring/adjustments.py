"""Every change to odds or confidence that is set by hand rather than learnt, each with its reason.

They stand for things that the ranker is not shown, or for the cost of a wrong match, which no label states. All but
the last two are in natural log odds.
"""

# Scoring a pair of names.

# Names with no character in common only pad a short list. The fit has no such pairs, so its odds for them are noise.
UNRELATED_PENALTY = 30.0
# In a two-character brand, a character that is alike in nothing is often a typo, and the fit learns so. But it may
# well be another company, and paying that one costs more than a miss.
UNLIKE_PENALTY = 1.2
# A query of two characters with a typo is half wrong. The fit's lists always hold the brand meant, and users' do not.
HALF_WRONG_PENALTY = 1.0
# In real pairs another number is now and then a renaming, and the fit learns so. It must still go to review.
OTHER_NUMBER_PENALTY = 2.5
# The fit meets far more invented look-alikes than real ways to shorten a name, so it distrusts a way that it has not
# met. A Chinese query gets this back if the name has all that it says, unless 有限 shows that it is a full name, or
# all that it has of the name is a place and a legal form.
SHORTENING_BONUS = 1.5
# A record's own name is a little likelier to be meant than an equally good alias of another record.
ALIAS_PENALTY = 0.04
# The ranker sees folded names, so it cannot judge A+ against A. Such a name leads all inexact ones, but is not exact.
OTHER_MARKS_ODDS = 20.0
# A candidate that was fetched only because more hits were asked for stays this far behind those fetched before it.
LATER_BLOCK_GAP = 0.001

# Choosing among the readings of a cell.

# From these odds on, a name in a cell has found its record. If two names find different records, a person must choose.
NAME_FOUND_ODDS = 1.0
# The odds of a record that an unsure reading finds listed, or that one of several names finds. They are enough for a
# match, but do not outweigh a fuller reading that has one slip in it.
UNSURE_READING_ODDS = 4.0

# The row's key.

# A shared key is strong evidence, so the two names need only reach these odds to be one company's.
PLAUSIBLE_ODDS = -3.0

# The row's place.

# A place chooses only among names that are this close to the best, so that it never makes up for a poor name.
ABOUT_EQUAL = 3.0
# What a name loses for each step (province, city, county) by which another is closer to the row's place. One step
# must settle a tie, so this is more than ABOUT_EQUAL.
PLACE_STEP_PENALTY = 3.5
# The most that a name loses in this way, since companies move and addresses go stale.
MOST_PLACE_PENALTY = 8.5
# What all names lose if the best is listed somewhere else. They lose alike, so that a wrong city chooses nothing.
ELSEWHERE_PENALTY = 1.5
# A poorer name in the right place stays under even odds by this share of its lag, which keeps such names in order.
POORER_NAME_SLOPE = 0.01

# Confidence.

# Between names that differ only in their region, this much of a lead is mere prior, and no reason to pay either.
REGION_MARGIN = 1.5
# The most confidence that a candidate keeps when something about it is not recognised: too little for a match.
DOUBTED_CONFIDENCE = 0.5
# The most confidence that a half-typed name gives, since half a name is no ground for a match.
COMPLETION_CONFIDENCE = 0.5
