package jvmlab.hotspot;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Which methods call which of Hooks. Methods that a JDK lacks are passed over. */
final class HookTable {
    /** The hooks of one method, each as its name and descriptor. */
    static final class Edit {
        String before; // is called first, with the local variables in `slots`
        int[] slots = {};
        int replaces; // if not 0, the variable that gets what `before` returns
        Edit then; // has the next hook to call first
        String after; // is called before each return, with what `afterLoads` pushes
        int afterLoads;
        String afterCallOf; // if given, `after` follows the calls of this method instead
        String instead, insteadOf; // the first is called in place of this interface method
        String thrown; // is called with whatever the method throws
        boolean answersOwnName; // the JVM asks a class's loader for Hooks, and it must not notice

        Edit before(String hook, int... passed) {
            before = hook;
            slots = passed;
            return this;
        }

        Edit after(String hook, int loads) {
            after = hook;
            afterLoads = loads;
            return this;
        }
    }

    private static final String OBJECT = "Ljava/lang/Object;", STRING = "Ljava/lang/String;",
            CLASS = "Ljava/lang/Class;", LOADER = "Ljava/lang/ClassLoader;",
            THREAD = "Ljava/lang/Thread;", THROWABLE = "Ljava/lang/Throwable;",
            DOMAIN = "Ljava/security/ProtectionDomain;", BUFFER = "Ljava/nio/ByteBuffer;",
            STREAM = "Ljava/io/FileOutputStream;", MODULE = "Ljava/lang/Module;",
            MODULE_CLASS = "java/lang/Module";
    private static final String BY_NAME = "(" + STRING + ")" + CLASS,
            BY_LOOKUP = LOADER + CLASS + STRING + "[B" + DOMAIN + "ZI",
            DEFINE_BY_LOOKUP = "defineClass(" + BY_LOOKUP + OBJECT + ")" + CLASS;
    // An anonymous class, whose number differs between JDKs.
    private static final String[] LANG_ACCESS = {"java/lang/System$1", "java/lang/System$2"};

    private static final Map<String, Map<String, Edit>> OF_JDK = new HashMap<>();
    private static final Map<String, Edit> OF_LOADERS = new HashMap<>();
    private static final Edit INITIALIZER =
            new Edit().before("initializing()V").after("initialized()V", CodeEditor.NOP);

    static {
        always();
        agents();
        modules();
        if (Setup.rewrite) {
            requests();
            causes();
        } else {
            definitions();
        }
    }

    private static Edit in(String type, String method) {
        OF_JDK.putIfAbsent(type, new HashMap<>());
        OF_JDK.get(type).putIfAbsent(method, new Edit());
        return OF_JDK.get(type).get(method);
    }

    private static void always() {
        String type = "java/io/FileOutputStream";
        in(type, "write([BII)V").before("write(" + STREAM + "[BII)V", 0, 1, 2, 3);
        in(type, "write([B)V").before("write(" + STREAM + "[B)V", 0, 1);
        in(type, "write(I)V").before("write(" + STREAM + "I)V", 0, 1);
        type = "java/lang/ClassLoader";
        in(type, "nameAndId(" + LOADER + ")" + STRING).before("loaderMade(" + LOADER + ")V", 0);
        in(type, "addClass(" + CLASS + ")V").before("defined(" + LOADER + CLASS + ")V", 0, 1);
        in("java/lang/ExceptionInInitializerError", "<init>(" + STRING + ")V")
                .before("summarized(" + STRING + ")V", 1);
        in("java/lang/Runtime", "halt(I)V").before("exiting(I)V", 1);
        in("java/lang/Shutdown", "exit(I)V").before("exiting(I)V", 0);
        in("java/lang/Shutdown", "shutdown()V").before("finishing()V");
        type = "java/lang/Thread";
        for (String parameters : new String[] {"", "Ljdk/internal/vm/ThreadContainer;"}) {
            in(type, "start(" + parameters + ")V").before("starting(" + THREAD + ")V", 0);
        }
        in(type, "run()V").before("running()V");
        in(type, "exit()V").before("ending(" + THREAD + ")V", 0);
        in(type, "dispatchUncaughtException(" + THROWABLE + ")V")
                .before("uncaught(" + THROWABLE + ")V", 1);
        in("java/lang/Throwable", "printStackTrace()V").before("printing(" + THROWABLE + ")V", 0);
        type = "sun/launcher/LauncherHelper";
        in(type, "abort(" + THROWABLE + STRING + "[" + OBJECT + ")V")
                .before("launchFailed(" + THROWABLE + ")V", 0);
        in(type, "checkAndLoadMain(ZI" + STRING + ")" + CLASS)
                .before("launching(I" + STRING + ")" + STRING, 1, 2)
                .after("mainClass(" + CLASS + ")V", CodeEditor.DUP)
                .replaces = 2;
        if (Notebook.ASKS) {
            for (String parameters : new String[] {"", "[B", "[BII"}) {
                in("java/io/FileInputStream", "read(" + parameters + ")I")
                        .before("reading(Ljava/io/FileInputStream;)V", 0);
            }
        }
    }

    private static void modules() {
        in("java/lang/ModuleLayer$Controller", "<init>(Ljava/lang/ModuleLayer;)V")
                .before("ModuleHooks.layerMade(Ljava/lang/ModuleLayer;)V", 1);
        in(MODULE_CLASS, "implAddReads(" + MODULE + "Z)V")
                .before("ModuleHooks.addingReads(" + MODULE + MODULE + ")V", 0, 1);
        in(MODULE_CLASS, "implAddExportsOrOpens(" + STRING + MODULE + "ZZ)V")
                .before("ModuleHooks.addingPackage(" + MODULE + STRING + MODULE + "Z)V", 0, 1, 2, 3);
        in(MODULE_CLASS, "implAddUses(" + CLASS + ")V")
                .before("ModuleHooks.addingUses(" + MODULE + CLASS + ")V", 0, 1);
        if (Layers.present && OurModule.hidden != null) {
            in("jdk/internal/module/Modules", "loadModule(" + STRING + ")" + MODULE)
                    .before("ModuleHooks.loadingModule()V");
        }
    }

    private static void agents() {
        String type = "sun/instrument/TransformerManager";
        String transformer = "Ljava/lang/instrument/ClassFileTransformer;";
        String parameters = MODULE + LOADER + STRING + CLASS + DOMAIN + "[B";
        in(type, "addTransformer(" + transformer + ")V").before("AgentHooks.transformerAdded()V");
        Edit transform = in(type, "transform(" + parameters + ")[B");
        transform.instead = "AgentHooks.transform(" + transformer + parameters + ")[B";
        transform.insteadOf = "transform";
        type = "sun/instrument/InstrumentationImpl";
        in(type, "loadClassAndStartAgent(" + STRING + STRING + STRING + ")V")
                .before("AgentHooks.agentStarting(" + STRING + ")V", 1);
        for (String method : new String[] {
            "redefineClasses([Ljava/lang/instrument/ClassDefinition;)V",
            "retransformClasses([" + CLASS + ")V"
        }) {
            in(type, method).before("AgentHooks.redefining(" + OBJECT + ")V", 1)
                    .after("AgentHooks.redefined()V", CodeEditor.NOP)
                    .thrown = "AgentHooks.notRedefined(" + OBJECT + ")V";
        }
    }

    /** With no transformer, these are where a class's bytes can be seen. */
    private static void definitions() {
        String type = "java/lang/ClassLoader", bytes = STRING + "[BII" + DOMAIN;
        in(type, "defineClass(" + bytes + ")" + CLASS)
                .before("define(" + LOADER + bytes + ")V", 0, 1, 2, 3, 4, 5);
        in(type, "defineClass(" + STRING + BUFFER + DOMAIN + ")" + CLASS)
                .before("define(" + LOADER + STRING + BUFFER + DOMAIN + ")V", 0, 1, 2, 3);
        for (String access : LANG_ACCESS) {
            String proxy = LOADER + STRING + "[B" + DOMAIN;
            in(access, "defineClass(" + proxy + STRING + ")" + CLASS)
                    .before("define(" + proxy + ")V", 1, 2, 3, 4);
            in(access, DEFINE_BY_LOOKUP).before("define(" + BY_LOOKUP + ")V", 1, 2, 3, 4, 5, 6, 7);
        }
    }

    private static Edit answering(Edit edit) {
        edit.thrown = "refused(" + OBJECT + ")V";
        return edit.after("answered(" + OBJECT + ")V", CodeEditor.DUP);
    }

    private static void requests() {
        String asked = "asked(" + OBJECT + STRING + ")V";
        String searching = "searching(" + OBJECT + STRING + ")V", flagged = "(" + STRING + "Z)" + CLASS;
        OF_LOADERS.put("loadClass" + BY_NAME, answering(new Edit().before(asked, 0, 1)));
        OF_LOADERS.get("loadClass" + BY_NAME).answersOwnName = true;
        OF_LOADERS.put("loadClass" + flagged, answering(new Edit().before(asked, 0, 1)));
        OF_LOADERS.put("findClass" + BY_NAME, new Edit().before(searching, 0, 1));
        answering(in("java/lang/ClassLoader", "findBootstrapClassOrNull" + BY_NAME))
                .before("askedBootstrap(" + STRING + ")V", 0);
        if (Layers.present) {
            answering(in("java/lang/ClassLoader", "loadClass(" + MODULE + STRING + ")" + CLASS))
                    .before("askedInModule(" + LOADER + MODULE + STRING + ")V", 0, 1, 2);
        }
        in("java/lang/ClassLoader", "findLoadedClass" + BY_NAME)
                .after("foundLoaded(" + CLASS + LOADER + ")" + CLASS, CodeEditor.ALOAD_0);
        String type = "jdk/internal/loader/BuiltinClassLoader";
        answering(in(type, "loadClassOrNull" + flagged)).before(asked, 0, 1);
        in(type, "findClassOnClassPathOrNull" + BY_NAME).before(searching, 0, 1);
        in(type, "findLoadedModule(" + STRING + ")L" + type + "$LoadedModule;")
                .after("moduleFound(" + OBJECT + ")V", CodeEditor.DUP);
    }

    private static void causes() {
        INITIALIZER.thrown = "initializerThrew(" + OBJECT + ")V";
        // A native method that initialises a class does not show which. Its caller does.
        String wanting = "wanting(" + OBJECT + ")V", type = "java/lang/Class";
        in(type, "forName(" + STRING + ")" + CLASS).before(wanting, 0);
        in(type, "forName(" + STRING + CLASS + ")" + CLASS).before(wanting, 0);
        in(type, "forName(" + STRING + "Z" + LOADER + ")" + CLASS)
                .before("wanting(" + STRING + LOADER + ")V", 0, 2);
        in("jdk/internal/misc/Unsafe", "ensureClassInitialized(" + CLASS + ")V").before(wanting, 1);
        in("sun/misc/Unsafe", "allocateInstance(" + CLASS + ")" + OBJECT).before(wanting, 1);
        for (String thrown : new String[] {"", "[" + CLASS}) {
            in("jdk/internal/reflect/MethodAccessorGenerator",
                            "generateSerializationConstructor(" + CLASS + "[" + CLASS + thrown + "I"
                                    + CLASS + ")Ljdk/internal/reflect/SerializationConstructorAccessorImpl;")
                    .before(wanting, 1);
        }
        for (String kind : new String[] {"Method", "Constructor"}) {
            type = "jdk/internal/reflect/Native" + kind + "AccessorImpl";
            in(type, "<init>(Ljava/lang/reflect/" + kind + ";)V").before(wanting, 1);
        }
        for (String access : LANG_ACCESS) {
            in(access, DEFINE_BY_LOOKUP)
                    .before("definingByLookup(" + BY_LOOKUP + ")[B", 1, 2, 3, 4, 5, 6, 7)
                    .after("definedByLookup(" + CLASS + ")V", CodeEditor.DUP)
                    .replaces = 4;
        }
        in("java/lang/ClassLoader", "preDefineClass(" + STRING + DOMAIN + ")" + DOMAIN)
                .before("aboutToDefine()V");
        String part = STRING + "[BII" + DOMAIN;
        Edit define = in("java/lang/ClassLoader", "defineClass(" + part + ")" + CLASS);
        define.before("ModuleHooks.bytesToDefine(" + LOADER + part + ")[B", 0, 1, 2, 3, 4, 5).replaces = 2;
        (define.then = new Edit()).before("ModuleHooks.startToDefine([BI)I", 2, 3).replaces = 3;
        (define.then.then = new Edit()).before("ModuleHooks.sizeToDefine([BI)I", 2, 4).replaces = 4;
        for (String name : new String[] {
            "lang/IllegalAccessException", "lang/reflect/InaccessibleObjectException",
            "util/ServiceConfigurationError"
        }) {
            for (String parameters : new String[] {STRING, STRING + THROWABLE}) {
                in("java/" + name, "<init>(" + parameters + ")V")
                        .after("ModuleHooks.denied(" + THROWABLE + ")V", CodeEditor.ALOAD_0);
            }
        }
        String made = "errorMade(" + THROWABLE + ")V";
        for (String parameters : new String[] {"", STRING, STRING + THROWABLE}) {
            in("java/lang/LinkageError", "<init>(" + parameters + ")V").after(made, CodeEditor.ALOAD_0);
        }
        for (String name : new String[] {"ClassCastException", "ClassNotFoundException"}) {
            in("java/lang/" + name, "<init>(" + STRING + ")V").after(made, CodeEditor.ALOAD_0);
        }
        in("java/io/ObjectStreamClass", "computeDefaultSUID(" + CLASS + ")J")
                .before(wanting, 0)
                .after("hadInitializer(Z" + CLASS + ")Z", CodeEditor.ALOAD_0)
                .afterCallOf = "hasStaticInitializer";
        in("java/lang/Thread", "join(J)V").before("joining(" + THREAD + ")V", 0);
    }

    static Set<String> classNames() {
        return OF_JDK.keySet();
    }

    /** For a class of the JDK's that is being loaded, and whose superclass is not known yet. */
    static boolean concerns(String name) {
        return OF_JDK.containsKey(name)
                || (Setup.rewrite && (name.endsWith("Loader") || name.startsWith(MODULE_CLASS + "$")));
    }

    static boolean concerns(Class<?> type) {
        if (type == Module.class) {
            return Layers.present;
        }
        return OF_JDK.containsKey(type.getName().replace('.', '/'))
                || (Setup.rewrite && ClassLoader.class.isAssignableFrom(type) && overrides(type));
    }

    /** Retransforming is slow, and these loaders have no such method. */
    private static boolean overrides(Class<?> loaderType) {
        String name = loaderType.getName();
        return !name.startsWith("jdk.internal.loader.ClassLoaders$")
                && !name.equals("java.security.SecureClassLoader");
    }

    /** With no `jdkClass`, for a method of the program's. */
    static Edit editOf(String jdkClass, String method, boolean isStatic) {
        if (method.equals("<clinit>()V")) {
            return jdkClass == null ? INITIALIZER : null;
        }
        Map<String, Edit> listed = jdkClass == null ? null : OF_JDK.get(jdkClass);
        Edit edit = listed == null ? null : listed.get(method);
        return edit != null || isStatic ? edit : OF_LOADERS.get(method);
    }
}
