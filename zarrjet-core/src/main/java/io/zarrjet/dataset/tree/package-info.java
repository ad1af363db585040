/// A whole tree of source nodes as a table, for the jobs that check or change all of its arrays. It may import
/// `copy` and what lies below that.
package io.zarrjet.dataset.tree;
