package models

// Why a run listed nothing, or is inconclusive. side is the system's name.
const (
	SummariesMatch   Code = "summaries_match"
	ReadFailed       Code = "read_failed"       // side, page (empty for a get); it has a cause
	ListingEndless   Code = "listing_endless"   // side, page
	ListingElsewhere Code = "listing_elsewhere" // side: its next address has another origin
	ListingShort     Code = "listing_short"     // side, page: it ends where more was promised
	ListingStuck     Code = "listing_stuck"     // side, page: it repeats a page that may not be the last
	FieldVanished    Code = "field_vanished"    // side, field
	SideEmpty        Code = "side_empty"        // side
	GetsFindNothing  Code = "gets_find_nothing" // side: not even a record that it has just listed
	RecordUnreadable Code = "record_unreadable" // field, kind, key, value
	SystemResting    Code = "system_resting"    // it is paused, throttling or behind an open breaker
	RunOrphaned      Code = "run_orphaned"      // its reconciliation has left the config
)

// How a correction ended, or why it can't be approved.
const (
	NoFix           Code = "no_fix"
	OwnStepUnclear  Code = "own_step_unclear" // steps
	NowAgrees       Code = "now_agrees"
	NowLeftOut      Code = "now_left_out"
	RejectedBefore  Code = "rejected_before"
	TruthCancelled  Code = "truth_cancelled"
	WouldRevive     Code = "would_revive"
	OldIDHeld       Code = "old_id_held" // systems, reference (may be empty)
	OldIDKept       Code = "old_id_kept" // systems, reference, new (both may be empty)
	MayDouble       Code = "may_double"  // key
	MayBeOther      Code = "may_be_other"
	SignaturesVoid  Code = "signatures_void" // who
	MadeButDiffers  Code = "made_but_differs"
	ProbablySame    Code = "probably_same" // reference (may be empty)
	StillLinked     Code = "still_linked"  // reference
	MatchClosed     Code = "match_closed"
	NowOtherKind    Code = "now_other_kind"
	ChangedMeantime Code = "changed_meantime"
	ReadBack        Code = "read_back"
	NotReadBack     Code = "not_read_back"
	AwaitsUpload    Code = "awaits_upload"
	EditDelivered   Code = "edit_delivered"
	Corrected       Code = "corrected" // event: the edited copy that went on in this one's place
)

// Why an action on a run or a correction was refused.
const (
	RunUnderWay       Code = "run_under_way"
	RunEnded          Code = "run_ended"
	IntervalBackwards Code = "interval_backwards"
	UploadNeeded      Code = "upload_needed"
	UploadNotTaken    Code = "upload_not_taken"
	CorrectionClosed  Code = "correction_closed" // state
	CorrectionChanged Code = "correction_changed"
	OwnCorrection     Code = "own_correction"
	SharedCredential  Code = "shared_credential" // who
	SharedSignature   Code = "shared_signature"  // who
	AlreadySigned     Code = "already_signed"
	ManagersNeeded    Code = "managers_needed"
	VersionNeeded     Code = "version_needed"
	EditWaiting       Code = "edit_waiting"
	EditOfRepair      Code = "edit_of_repair"
	EditInDoubt       Code = "edit_in_doubt"
	EditEmpty         Code = "edit_empty"
	EditPathBad       Code = "edit_path_bad" // path
)

// Why an uploaded file could not be read. cell is as a spreadsheet names it.
const (
	FileTooLarge    Code = "file_too_large" // limit
	FileIsPage      Code = "file_is_page"
	SheetUnclear    Code = "sheet_unclear" // sheet, column
	SheetsOverlap   Code = "sheets_overlap"
	KeyAmbiguous    Code = "key_ambiguous" // cell, value
	UploadCompared  Code = "upload_compared"
	FileUnreadable  Code = "file_unreadable"
	FileHasNoRows   Code = "file_has_no_rows"
	ColumnMissing   Code = "column_missing"   // column, columns
	ColumnTwice     Code = "column_twice"     // column
	RowTooLong      Code = "row_too_long"     // row
	NumberAmbiguous Code = "number_ambiguous" // cell, value
	DateAmbiguous   Code = "date_ambiguous"   // cell, value
	CellNotNumber   Code = "cell_not_number"  // cell, value
	CellNotDate     Code = "cell_not_date"    // cell, value
	KeyZeros        Code = "key_zeros"        // value, key
	QuoteUnclosed   Code = "quote_unclosed"   // row
	FormulaFailed   Code = "formula_failed"   // cell, value
	KeyRounded      Code = "key_rounded"      // cell, value
	RowUnreadable   Code = "row_unreadable"   // row; it has a cause
)
