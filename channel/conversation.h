/* Where Claude keeps a conversation: HOME/TRANSCRIPTS/FOLDER/ID.jsonl. */
#pragma once

#define TRANSCRIPTS ".claude/projects"
#define TRANSCRIPT_SUFFIX ".jsonl"

#define HEX_4 "[0-9a-f][0-9a-f][0-9a-f][0-9a-f]"
/* A conversation's id, for fnmatch(3) and glob(3). */
#define ID_PATTERN \
	HEX_4 HEX_4 "-" HEX_4 "-" HEX_4 "-" HEX_4 "-" HEX_4 HEX_4 HEX_4
