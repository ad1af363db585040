/// Parts that several stores share: key checks, spooling and a store in memory. Not exported.
package io.zarrjet.store.common;
