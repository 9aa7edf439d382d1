package jvmlab.hotspot;

import java.util.Map;

/** What the agent must remember of one of the program's classes. It refers to no class. */
final class Definition {
    String library = ""; // its jar or folder, and the start of its package, as in a merged jar
    boolean generated; // by the JDK: a proxy's or a lambda's
    volatile boolean succeeded;
    volatile boolean redefined; // or a redefinition has been tried
    volatile boolean addedInitializer;
    volatile boolean changedByOthers; // by a transformer that comes after ours
    volatile byte[] redefinedAs; // see Agents.startingPoint
    long savedAt; // where the notes have its class file
    int size;
    volatile boolean prepared; // the JVM never got that file; see ModuleClasses
    volatile Map<String, int[]> moves; // of each rewritten method; see CodeEditor
}
