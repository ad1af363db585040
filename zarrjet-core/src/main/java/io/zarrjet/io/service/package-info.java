/// Finds the providers that add stores and codecs. Not exported.
package io.zarrjet.io.service;
