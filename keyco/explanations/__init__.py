"""Why a suggestion was made, and which keyphrases go with others."""
