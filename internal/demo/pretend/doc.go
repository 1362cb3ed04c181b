// Package pretend is a shop, an ERP and a CRM that can be made to fail.
//
// Each is an ordinary http.Handler with its own records in memory, and is safe
// for concurrent use. None of them knows anything about Relevo, so tests and
// drills can judge Relevo by what these systems end up holding.
package pretend
