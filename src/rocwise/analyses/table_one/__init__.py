"""The baseline table: the characteristics of the subjects, by outcome or by set."""
