package jvmlab.hotspot;

/** Notes exceptions, without calling a method that the program could have overridden. */
final class Errors {
    private static final int CAUSES = 20;
    private static final long MESSAGE = Fields.offset(Throwable.class, "detailMessage"),
            CAUSE = Fields.offset(Throwable.class, "cause");

    /** An error of loading, linking or casting, which nobody has had the chance to catch. */
    static void made(Throwable error) {
        boolean jvms = error.getClass().getClassLoader() == null
                && !(error instanceof ExceptionInInitializerError);
        Activity activity = Activity.current();
        if (error instanceof ClassNotFoundException) { // a loader's is in its answer
            boolean asked = activity.innermost != null && activity.innermost.loader != null;
            jvms &= !asked && activity.wanted.loader != 0;
        }
        if (jvms && !activity.muted && !Notes.isFull()) {
            Notes.add("error", Stack.ofError(), activity.depth(), activity.wanted, describe(error));
        }
    }

    /** Reflection, a lookup or ServiceLoader refuses. The stack tells whether a module is why. */
    static void denied(Throwable error) {
        if (!Activity.current().muted && !Notes.isFull()) {
            Notes.add("denied", Stack.ofError(), describe(error));
        }
    }

    /** Types and messages in turn, down the chain of causes. A message follows a colon. */
    static String describe(Throwable thrown) {
        StringBuilder chain = new StringBuilder();
        for (int count = 0; thrown != null && count < CAUSES; count++) {
            boolean jdk = Loaders.isJdk(thrown.getClass().getModule());
            Object message = jdk ? thrown.getMessage() : Fields.UNSAFE.getReference(thrown, MESSAGE);
            chain.append(thrown.getClass().getName()).append(Notes.ITEM);
            if (message != null) {
                chain.append(':').append(message.toString().replace(Notes.ITEM, '\ufffd'));
            }
            chain.append(Notes.ITEM);
            Object cause = jdk ? thrown.getCause() : Fields.UNSAFE.getReference(thrown, CAUSE);
            thrown = cause == thrown ? null : (Throwable) cause;
        }
        return chain.toString();
    }
}
