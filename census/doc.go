// Package census runs the pipeline from a rule to stored facts, owns the database, and judges what is in it.
package census
