package models

// Why the receiver set an event aside or skipped it, for what it says of its record.
const (
	RecordIDReused      Code = "record_id_reused"     // first, known, got: the event that told of the first record, and when each was created
	RecordWithheld      Code = "record_withheld"      // detail: WooCommerce sent this error in place of the record
	FailureNotAsked     Code = "failure_not_asked"    // field: says that it failed, and no flow tests it
	MilestoneUnreadable Code = "milestone_unreadable" // name, expression
)

// QuoteUnsafe is why a request with a query in it was not made.
const QuoteUnsafe Code = "quote_unsafe" // expression: its value would have changed the query that it stands in
