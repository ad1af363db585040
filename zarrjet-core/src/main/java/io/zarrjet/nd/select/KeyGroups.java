package io.zarrjet.nd.select;

import java.util.Arrays;

/// The numbers from 0, grouped by a key each: groups in the order of their keys, members in their own.
///
/// @param starts where each group starts in `members`, and last, the end
public record KeyGroups(long[] keys, int[] starts, int[] members) {
    /// For keys from 0 to `limit`, exclusive. Where those are few, counting them is several times as fast as
    /// sorting.
    static KeyGroups below(long limit, long[] keyOfMember) {
        if (limit > Math.min(4L * keyOfMember.length, Integer.MAX_VALUE / 2)) {
            return of(keyOfMember);
        }
        int[] next = count(keyOfMember, (int) limit);
        long[] keys = new long[Math.min(next.length, keyOfMember.length)];
        int[] starts = new int[keys.length + 1];
        int count = 0;
        for (int key = 0; key < next.length; key++) {
            if (next[key] > 0) {
                keys[count] = key;
                starts[count + 1] = starts[count] + next[key];
                next[key] = starts[count++];
            }
        }
        return new KeyGroups(Arrays.copyOf(keys, count), Arrays.copyOf(starts, count + 1), place(keyOfMember, next));
    }

    private static int[] count(long[] keyOfMember, int limit) {
        int[] counts = new int[limit];
        for (long key : keyOfMember) {
            counts[(int) key]++;
        }
        return counts;
    }

    private static int[] place(long[] keyOfMember, int[] next) {
        int[] members = new int[keyOfMember.length];
        for (int member = 0; member < members.length; member++) {
            members[next[(int) keyOfMember[member]]++] = member;
        }
        return members;
    }

    public static KeyGroups of(long[] keyOfMember) {
        int[] members = inOrderOf(keyOfMember);
        long[] keys = new long[members.length];
        int[] starts = new int[keys.length + 1];
        int count = 0;
        for (int i = 0; i < members.length; i++) {
            if (count == 0 || keyOfMember[members[i]] != keys[count - 1]) {
                keys[count] = keyOfMember[members[i]];
                starts[count++] = i;
            }
        }
        starts[count] = keys.length;
        return new KeyGroups(Arrays.copyOf(keys, count), Arrays.copyOf(starts, count + 1), members);
    }

    /// The numbers from 0, by their keys and then by themselves. The JDK has no such sort for primitives, and
    /// compiling the one that it has takes longer than decoding a shard.
    public static int[] inOrderOf(long[] keys) {
        int[] sorted = new int[keys.length];
        for (int i = 0; i < sorted.length; i++) {
            sorted[i] = i;
        }
        int[] spare = new int[keys.length];
        for (long run = 1; run < keys.length; run *= 2) {
            for (long start = 0; start < keys.length; start += 2 * run) {
                merge(keys, sorted, spare, (int) start, (int) Math.min(start + run, keys.length), (int)
                        Math.min(start + 2 * run, keys.length));
            }
            int[] merged = spare;
            spare = sorted;
            sorted = merged;
        }
        return sorted;
    }

    private static void merge(long[] keys, int[] from, int[] to, int start, int middle, int end) {
        for (int at = start, left = start, right = middle; at < end; at++) {
            to[at] = right == end || (left < middle && keys[from[left]] <= keys[from[right]])
                    ? from[left++]
                    : from[right++];
        }
    }
}
