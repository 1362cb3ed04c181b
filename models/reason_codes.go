package models

// Each code's comment starts with the names of its arguments, if it has any.

// Why the receiver refused a request, skipped an event or set it aside.
const (
	SignatureMissing Code = "signature_missing" // header
	SignatureWrong   Code = "signature_wrong"
	SecretExpired    Code = "secret_expired"    // until: signed with a secret that is no longer live
	TimestampMissing Code = "timestamp_missing" // header
	TimestampStale   Code = "timestamp_stale"   // tolerance
	BodyTooLarge     Code = "body_too_large"    // limit
	BodyUnreadable   Code = "body_unreadable"   // detail
	FieldMissing     Code = "field_missing"     // key, expression: such as event.id and .id
	KeyReused        Code = "key_reused"        // first: the event that has the key, with other data
	NoFlowForType    Code = "no_flow_for_type"  // type
	FlowDeclined     Code = "flow_declined"     // the `when` of every flow for its type was false
	FieldUnreadable  Code = "field_unreadable"  // key, expression: event.sequence is neither a number nor a time
	AddressRefused   Code = "address_refused"   // address: not in allow_ips
	AccountWrong     Code = "account_wrong"     // account: the one that the source expects
	TestEvent        Code = "test_event"        // a test event came to a live source
	LiveEvent        Code = "live_event"        // a live event came to a test source
	VersionRefused   Code = "version_refused"   // type, version, accepted
	BatchTooLong     Code = "batch_too_long"    // limit
	MethodRefused    Code = "method_refused"    // it was not a POST
	AlreadyReceived  Code = "already_received"  // first: the event that its sender's retry became
	RecordFetched    Code = "record_fetched"    // event: the notice's record was read, and became that event
	RecordUnchanged  Code = "record_unchanged"  // event: the notice's record was read, and is as it was in that event
	RecordUnknown    Code = "record_unknown"    // an unsigned notice named a record that does not exist
)

// Why data could not be picked, or did not meet a contract.
const (
	ConfigObjects    Code = "config_objects"    // detail, as its error(…) has it
	ExpressionFailed Code = "expression_failed" // expression, detail
	ValueMissing     Code = "value_missing"     // expression: it gave nothing where a value is needed
	PathUnsafe       Code = "path_unsafe"       // expression: a value would have changed the shape of the address
	SchemaMissing    Code = "schema_missing"    // field
	SchemaExtra      Code = "schema_extra"      // field: one that the contract does not allow
	SchemaType       Code = "schema_type"       // field, expected, got: JSON type names
	SchemaValue      Code = "schema_value"      // field, expected, got
)

// What came of an attempt.
const (
	Unreachable      Code = "unreachable"       // detail, kind: DNS, connect or TLS; nothing was sent
	TimedOut         Code = "timed_out"         // timeout
	ConnectionCut    Code = "connection_cut"    // after sending
	WorkerLost       Code = "worker_lost"       // a node stopped in the middle of the call
	NotSent          Code = "not_sent"          // the lease or the deadline ran out first
	Throttled        Code = "throttled"         // status: the system asked for a later try
	ServerFailed     Code = "server_failed"     // status, detail (may be empty)
	StillInProgress  Code = "still_in_progress" // the system is still working on an earlier attempt
	TokenRefused     Code = "token_refused"     // a 401
	LoginRefused     Code = "login_refused"     // detail (may be empty)
	LoginFailed      Code = "login_failed"      // detail: the login could not be made
	Redirected       Code = "redirected"        // status, address
	SystemRefused    Code = "system_refused"    // status, detail (may be empty), worded_by (set if the config has worded that)
	AnswerUnreadable Code = "answer_unreadable" // detail
	AnswerTooLarge   Code = "answer_too_large"  // limit
	AnswerComplains  Code = "answer_complains"  // detail, line: the `expect` that would settle it
	AnswerIsPage     Code = "answer_is_page"    // detail, line: an HTML page came instead of data
	SearchFailed     Code = "search_failed"     // detail: a 2xx to a search, with a sign of failure
	AbsenceUnproven  Code = "absence_unproven"  // detail, line: the `absent` that would prove it
	LookupFound      Code = "lookup_found"
	LookupAbsent     Code = "lookup_absent"
	LookupSeveral    Code = "lookup_several" // count
)

// How a step or a delivery ended, or why it waits.
const (
	StepDeclined    Code = "step_declined"     // its `when` was false, or its `each` was empty
	AllDeclined     Code = "all_declined"      // no step had anything to send
	Unchanged       Code = "unchanged"         // equal to the last write
	FoundAfterward  Code = "found_afterward"   // a lookup showed that the write in doubt did happen
	FoundExisting   Code = "found_existing"    // the record was there before any write
	OnceReused      Code = "once_reused"       // first: the event that made the write
	OnceDiffers     Code = "once_differs"      // first: as OnceReused, but this event's data differs and was not sent
	OnceBeingUndone Code = "once_being_undone" // first: the event whose undo of the same write is unsettled
	OnceShared      Code = "once_shared"       // not undone, since another event relies on the same write
	Rechecking      Code = "rechecking"        // a record that `once` remembers is being looked up again
	ResultGone      Code = "result_gone"       // step: a later step needs a personal value that its `once` no longer keeps
	DoubtShared     Code = "doubt_shared"      // first: the event whose same write may have happened
	Resolved        Code = "resolved"          // actor: said that it did happen
	Late            Code = "late"              // newer data has already gone to the system
	OvertakenBy     Code = "overtaken_by"      // event: it has written newer data
	SameWriteBy     Code = "same_write_by"     // event: it has made this write, and is making the rest
	CancelledBy     Code = "cancelled_by"      // event: it cancelled the entity
	DoneBy          Code = "done_by"           // event: it did all that this one had left to do
	FlowGivenUp     Code = "flow_given_up"     // flow
	NameMissing     Code = "name_missing"      // name, missing, section: such as systems
	NameTaken       Code = "name_taken"        // name, successor
	AwaitsFlow      Code = "awaits_flow"       // flow
	FlowNeverDone   Code = "flow_never_done"   // flow, within
	StepGone        Code = "step_gone"         // flow, step: no longer in the config
	WorkerCrashed   Code = "worker_crashed"
)

// Why an action was refused.
const (
	NoSuchThing      Code = "no_such_thing"
	RoleNeeded       Code = "role_needed"   // role
	ReasonNeeded     Code = "reason_needed" // the action must say why
	LetterClosed     Code = "letter_closed" // state: someone has already dealt with it
	LetterSuperseded Code = "letter_superseded"
	LetterInDoubt    Code = "letter_in_doubt"    // a replay could double it; resolve it, or a manager says not_applied
	LetterConflicts  Code = "letter_conflicts"   // a manager must force it to be taken as a new event
	NothingToResolve Code = "nothing_to_resolve" // no request was made, or it was undone, so it cannot have happened
	ResultNeeded     Code = "result_needed"      // expression: later steps need a result that fits it
	BodyPurged       Code = "body_purged"        // retention has removed the event's data
	SourceGone       Code = "source_gone"        // source: no longer in the config
)
